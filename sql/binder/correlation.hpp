#pragma once

#include <optional>

#include "sql/binder/context.hpp"
#include "sql/planner/expr_tools.hpp"

namespace weir::binder {

/// The placeholder for a value of the outer row, in the plan of a subquery.
struct Parameter {
  int index;
};

/// Hands a subquery the columns of the queries around it, each as a `Parameter`. A column from further out
/// is passed down level by level, so a subquery's plan holds no parameters but its own.
class Correlation {
public:
  /// `outer` holds the names of the query in `context`.
  Correlation(const Scope& outer, const Context& context) : outer_{&outer}, parent_{context.correlation} {}

  /// The value of `name` within the subquery, or null if no query around it knows the name.
  ExprPtr find(const syntax::Name& name);

  /// What each parameter stands for, over the outer row.
  const std::vector<ExprPtr>& arguments() const { return arguments_.exprs(); }
  /// How many names have been found so far.
  int uses() const { return uses_; }

private:
  const Scope* outer_;
  Correlation* parent_;
  plan::ExprList arguments_;
  int uses_ = 0;
};

ExprPtr parameter(int index, const Type& type, const Span& span = {});

}  // namespace weir::binder
