#include "sql/planner/expr_tools.hpp"

#include <algorithm>

#include "expressions/folding.hpp"
#include "weir/column_builder.hpp"

namespace weir::plan {
namespace {

bool is_true(const Expr& expr) {
  const Column* value = constant_value(expr);
  return value != nullptr && !value->is_null(0) && value->at<bool>(0);
}

bool widens(const Type& from, const Type& to) {
  if (from.is_integer()) return to.is_integer() && from.kind() <= to.kind();
  if (from.is_text()) return to.is(TypeKind::varchar) && from.length() <= to.length();
  return from.is_timestamp() && from.kind() == to.kind() && from.precision() <= to.precision();
}

/// Neither `a < b` nor `b <= a` holds for NaN, and the opposite of `=` is no `Comparison`.
std::optional<Comparison> opposite_of(const Expr& condition) {
  using Kind = Comparison::Kind;
  const auto order = as_comparison(condition);
  if (!order || order->kind == Kind::equal || order->left->type().is_floating()) return std::nullopt;
  return Comparison{order->kind == Kind::less ? Kind::at_most : Kind::less, order->right, order->left};
}

int depth_of(const Expr& expr, std::unordered_map<const Expr*, int>& known) {
  if (expr.arguments().empty()) return 0;
  if (const auto found = known.find(&expr); found != known.end()) return found->second;
  int deepest = 0;
  for (const ExprPtr& argument : expr.arguments()) deepest = std::max(deepest, depth_of(*argument, known));
  return known[&expr] = deepest + 1;
}

}  // namespace

int ExprList::add(const ExprPtr& expr) {
  if (const auto position = find(*expr)) return *position;
  positions_.emplace(expr->hash(), size());
  exprs_.push_back(expr);
  return size() - 1;
}

std::optional<int> ExprList::find(const Expr& expr) const {
  for (auto [entry, end] = positions_.equal_range(expr.hash()); entry != end; ++entry) {
    if (*exprs_[entry->second] == expr) return entry->second;
  }
  return std::nullopt;
}

std::optional<int> as_column(const Expr& expr) {
  const auto* column = expr.as<Expr::ColumnRef>();
  return column != nullptr ? std::optional{column->index} : std::nullopt;
}

std::optional<int64_t> as_integer(const Expr& expr) {
  const Column* value = constant_value(expr);
  if (value == nullptr || value->is_null(0)) return std::nullopt;
  if (!expr.type().is_integer() && !expr.type().is_interval()) return std::nullopt;
  return value->at<int64_t>(0);
}

ExprPtr unwidened(const ExprPtr& expr) {
  if (!expr->is_call("CAST") || !widens(expr->arguments().front()->type(), expr->type())) return expr;
  return unwidened(expr->arguments().front());
}

std::optional<Comparison> as_comparison(const Expr& condition) {
  using Kind = Comparison::Kind;
  const std::vector<ExprPtr>& operands = condition.arguments();
  if (condition.is_call("NOT")) return opposite_of(*operands[0]);
  if (condition.is_call("=")) return Comparison{Kind::equal, operands[0], operands[1]};
  if (condition.is_call("<")) return Comparison{Kind::less, operands[0], operands[1]};
  if (condition.is_call("<=")) return Comparison{Kind::at_most, operands[0], operands[1]};
  if (condition.is_call(">")) return Comparison{Kind::less, operands[1], operands[0]};
  if (condition.is_call(">=")) return Comparison{Kind::at_most, operands[1], operands[0]};
  return std::nullopt;
}

std::optional<Comparison> as_null_safe_equality(const Expr& condition) {
  if (!condition.is_call("NOT") || !condition.arguments().front()->is_call("IS DISTINCT FROM"))
    return std::nullopt;
  const std::vector<ExprPtr>& operands = condition.arguments().front()->arguments();
  return Comparison{Comparison::Kind::equal, operands[0], operands[1]};
}

std::vector<ExprPtr> conjuncts_of(const ExprPtr& condition) {
  std::vector<ExprPtr> conjuncts;
  rewrite(condition, [&](const ExprPtr& part) -> ExprPtr {
    if (part->is_call("AND")) return nullptr;
    if (!is_true(*part)) conjuncts.push_back(part);
    return part;
  });
  return conjuncts;
}

ExprPtr substitute(const ExprPtr& expr, std::span<const ExprPtr> columns) {
  return rewrite(expr, [&](const ExprPtr& part) -> ExprPtr {
    const auto column = as_column(*part);
    return column ? columns[*column] : nullptr;
  });
}

ExprPtr shift(const ExprPtr& expr, int offset) {
  return rewrite(expr, [&](const ExprPtr& part) -> ExprPtr {
    const auto column = as_column(*part);
    return column ? column_ref(*column + offset, part->type(), part->span()) : nullptr;
  });
}

bool is_too_deep(const Expr& expr) {
  // Expressions are walked by recursion, and stacked views could otherwise add up without limit.
  constexpr int max_depth = 500;
  std::unordered_map<const Expr*, int> known;
  return depth_of(expr, known) > max_depth;
}

bool contains(const ExprPtr& expr, const std::function<bool(const Expr&)>& test) {
  bool found = false;
  rewrite(expr, [&](const ExprPtr& part) {
    found = found || test(*part);
    return found ? part : nullptr;
  });
  return found;
}

ExprPtr boolean_literal(bool value) { return literal(constant<bool>(Type::boolean().not_null(), value)); }

ExprPtr bigint_literal(int64_t value) { return literal(constant<int64_t>(Type::bigint().not_null(), value)); }

ExprPtr null_literal(const Type& type) { return literal(Column::null(type.with_nullable(true))); }

}  // namespace weir::plan
