#pragma once

#include <functional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sql/binder/context.hpp"
#include "state/sort_column.hpp"

namespace weir::binder {

/// Where an expression stands, which decides what it may hold.
struct Clause {
  /// As messages call it: "WHERE".
  std::string_view name;
  bool allows_aggregates = false;
  /// Whether those may see no row, because some grouping set has no keys.
  bool groups_may_be_empty = false;
  bool allows_over = false;
  bool allows_subqueries = true;
  /// Only to explain why its names cannot be used.
  std::span<const syntax::SelectItem> select_list;
  /// The WINDOW clause.
  std::span<const syntax::NamedWindow> windows;
  /// If set, is asked about each part of an expression first, and returns null to leave it to the binder.
  std::function<ExprPtr(const syntax::Expression&)> intercept;
};

/// Types the expressions of one clause. Its results may hold placeholders, as far as the clause allows.
class ExpressionBinder {
public:
  /// `scope` must outlive the binder.
  ExpressionBinder(Context context, const Scope& scope, Clause clause);

  const Context& context() const { return context_; }
  const Scope& scope() const { return *scope_; }
  const Clause& clause() const { return clause_; }

  ExprPtr bind(const syntax::Expression& expression);
  std::vector<ExprPtr> bind(std::span<const syntax::ExpressionPtr> expressions);
  /// Throws unless it is a BOOLEAN.
  ExprPtr bind_condition(const syntax::Expression& expression);

private:
  ExprPtr bind_node(const syntax::Name& name, const Span& span);
  ExprPtr bind_node(const syntax::Star& star, const Span& span);
  ExprPtr bind_node(const syntax::Literal& constant, const Span& span);
  ExprPtr bind_node(const syntax::Call& call, const Span& span);
  ExprPtr bind_node(const syntax::Cast& conversion, const Span& span);
  ExprPtr bind_node(const syntax::FieldAccess& access, const Span& span);
  ExprPtr bind_node(const syntax::Subquery& subquery, const Span& span);

  Context context_;
  const Scope* scope_;
  Clause clause_;
  /// A simple CASE shares its operand, which must be bound once.
  std::unordered_map<const syntax::Expression*, ExprPtr> bound_;
};

/// An expression that can name no column, such as the size of a window.
ExprPtr bind_constant(const syntax::Expression& expression, const Context& context, std::string_view clause);

/// `column` in the direction of `key`. Unless that says otherwise, NULL is the least value.
SortColumn sort_column(int column, const syntax::SortKey& key);

/// Expressions over the rows of a plan. The steps that replace placeholders change both.
struct Projection {
  plan::PlanPtr input;
  std::vector<ExprPtr> exprs;

  /// Applies `weir::rewrite` to each expression.
  void rewrite(const std::function<ExprPtr(const ExprPtr&)>& replace);
};

}  // namespace weir::binder
