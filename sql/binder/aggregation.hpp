#pragma once

#include <vector>

#include "expressions/aggregates/aggregate_call.hpp"
#include "sql/binder/expressions.hpp"

namespace weir::binder {

/// GROUP BY, over the rows of FROM.
struct GroupBy {
  /// Distinct.
  std::vector<ExprPtr> keys;
  /// Each lists positions in `keys`. A plain GROUP BY has one set, and so has a query without the clause.
  std::vector<std::vector<int>> sets;
  Span span;
  /// From a hint.
  std::optional<Millis> time_to_live;
};

GroupBy bind_group_by(const syntax::Select& select, const Scope& scope, const Context& context);

/// Whether `call` is one of an aggregate function, or of GROUPING or its kin.
bool is_aggregate_call(const syntax::Call& call, const Context& context);
/// A placeholder for such a call.
ExprPtr bind_aggregate_call(const syntax::Call& call, const Span& span, ExpressionBinder& binder);
/// None for COUNT(*).
std::vector<ExprPtr> bind_aggregate_arguments(const syntax::Call& call, ExpressionBinder& binder);
bool has_aggregates(std::span<const ExprPtr> exprs);

/// Groups the input, and turns expressions over its rows into expressions over the groups. Throws if one
/// uses a column that is neither grouped nor aggregated.
void apply_grouping(Projection& projection, GroupBy group_by, const Context& context);

}  // namespace weir::binder
