#include "expressions/folding.hpp"

#include <algorithm>
#include <unordered_map>

#include "expressions/evaluator.hpp"

namespace weir {
namespace {

ExprPtr fold_upwards(const ExprPtr& expr, std::unordered_map<const Expr*, ExprPtr>& folded) {
  if (const auto known = folded.find(expr.get()); known != folded.end()) return known->second;
  std::vector<ExprPtr> arguments = expr->arguments();
  for (ExprPtr& argument : arguments) argument = fold_upwards(argument, folded);
  return folded[expr.get()] = fold(with_arguments(expr, std::move(arguments)));
}

}  // namespace

const Column* constant_value(const Expr& expr) {
  const auto* literal = expr.as<Expr::Literal>();
  return literal != nullptr ? &literal->value : nullptr;
}

ExprPtr fold(ExprPtr expr) {
  const auto is_literal = [](const ExprPtr& part) { return constant_value(*part) != nullptr; };
  if (is_literal(expr) || expr->as<Expr::ColumnRef>() || !expr->deterministic()) return expr;
  if (const auto* call = expr->as<Expr::Call>(); call != nullptr && !call->foldable) return expr;
  if (!std::ranges::all_of(expr->arguments(), is_literal)) return expr;
  try {
    const Column value = Evaluator{{expr}}.evaluate(Batch{{}, Selection::all(1)}).front();
    return literal(value.constant_of(0).with_type(expr->type()), expr->span());
  } catch (const Error&) {
    return expr;
  }
}

ExprPtr fold_constants(const ExprPtr& expr) {
  std::unordered_map<const Expr*, ExprPtr> folded;
  return fold_upwards(expr, folded);
}

}  // namespace weir
