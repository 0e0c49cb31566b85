#include "sql/planner/filter_pusher.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <unordered_set>

#include "core/decimal.hpp"
#include "expressions/folding.hpp"
#include "sql/planner/nodes/calc.hpp"

namespace weir::plan {
namespace {

constexpr int64_t unbounded = RankRange::unbounded;

/// What a condition allows of an integer column, if that is a rank.
struct RankBound {
  int column;
  RankRange range{1, unbounded};
  /// An upper bound that is no constant.
  ExprPtr quota;
  /// Whether the condition says no more than this.
  bool is_whole = true;
};

/// The ranks on either side of a number, which are the same if it is whole. 0 stands for all below the first.
struct Neighbours {
  int64_t floor;
  int64_t ceiling;
};

std::optional<Neighbours> as_neighbours(const Expr& expr) {
  const Column* value = constant_value(expr);
  if (value == nullptr || value->is_null(0) || !expr.type().is_exact_numeric()) return std::nullopt;
  const bool is_decimal = expr.type().is(TypeKind::decimal);
  const Int128 units = is_decimal ? value->at<Int128>(0) : value->at<int64_t>(0);
  const Int128 one = is_decimal ? decimal::powers_of_ten[expr.type().scale()] : 1;
  const auto rank = [](Int128 whole) {
    return static_cast<int64_t>(std::clamp<Int128>(whole, 0, unbounded - 1));
  };
  return Neighbours{rank(units / one), rank((units / one) + (units % one > 0 ? 1 : 0))};
}

/// The column that `expr` is, apart from casts that change no rank.
std::optional<int> as_rank_column(const ExprPtr& expr) {
  constexpr int digits_of_rank = std::numeric_limits<int64_t>::digits10 + 1;
  const Type& type = expr->type();
  const bool is_wide_decimal = expr->is_call("CAST") && type.is(TypeKind::decimal) &&
                               type.precision() - type.scale() >= digits_of_rank;
  return as_column(*unwidened(is_wide_decimal ? expr->arguments().front() : expr));
}

std::optional<RankBound> as_constant_bound(const Expr& condition);

/// The range from the first to the last rank that any operand of an OR allows.
std::optional<RankBound> as_choice_of_bounds(const Expr& choice) {
  std::optional<RankBound> hull;
  for (const ExprPtr& operand : choice.arguments()) {
    const auto bound = as_constant_bound(*operand);
    if (!bound || (hull && hull->column != bound->column)) return std::nullopt;
    const RankRange range = hull.value_or(*bound).range;
    hull = {.column = bound->column,
            .range = {std::min(range.first, bound->range.first), std::max(range.last, bound->range.last)},
            .is_whole = false};
  }
  return hull;
}

std::optional<RankBound> as_constant_bound(const Expr& condition) {
  if (condition.is_call("OR")) return as_choice_of_bounds(condition);
  const auto comparison = as_comparison(condition);
  if (!comparison) return std::nullopt;
  const bool is_upper = constant_value(*comparison->right) != nullptr;
  const auto column = as_rank_column(is_upper ? comparison->left : comparison->right);
  const auto constant = as_neighbours(*(is_upper ? comparison->right : comparison->left));
  if (!column || !constant) return std::nullopt;

  const auto [floor, ceiling] = *constant;
  if (comparison->kind == Comparison::Kind::equal) return RankBound{*column, {ceiling, floor}};
  const bool is_strict = comparison->kind == Comparison::Kind::less;
  if (is_upper) return RankBound{*column, {1, is_strict ? ceiling - 1 : floor}};
  return RankBound{*column, {is_strict ? floor + 1 : ceiling, unbounded}};
}

std::optional<RankBound> as_quota(const Expr& condition) {
  const auto comparison = as_comparison(condition);
  if (!comparison || comparison->kind == Comparison::Kind::equal) return std::nullopt;
  const auto column = as_column(*comparison->left);
  if (!column || !comparison->right->type().is_integer()) return std::nullopt;
  return RankBound{.column = *column,
                   .quota = comparison->right,
                   .is_whole = comparison->kind == Comparison::Kind::at_most};
}

/// What several conditions together allow of one column.
struct RankBounds {
  void add(const RankBound& bound, const ExprPtr& condition) {
    range = {std::max(range.first, bound.range.first), std::min(range.last, bound.range.last)};
    quota = bound.quota;
    if (bound.is_whole) covered.insert(condition);
  }
  bool has_end() const { return range.last != unbounded || quota != nullptr; }

  RankRange range{1, unbounded};
  ExprPtr quota;
  /// The conditions that a Top-N makes needless.
  std::unordered_set<ExprPtr> covered;
};

/// A quota is the last resort: it is not needed beside a constant, nor in batch mode, which numbers all rows.
std::map<int, RankBounds> bounds_by_column(const Conditions& conditions, bool batch_mode) {
  std::map<int, RankBounds> columns;
  for (const ExprPtr& condition : conditions) {
    if (const auto bound = as_constant_bound(*condition)) columns[bound->column].add(*bound, condition);
  }
  if (batch_mode) return columns;
  for (const ExprPtr& condition : conditions) {
    const auto bound = as_quota(*condition);
    if (bound && !columns[bound->column].has_end()) columns[bound->column].add(*bound, condition);
  }
  return columns;
}

/// Turns each ROW_NUMBER that `conditions` bound into a Top-N, and takes those conditions out. This is no
/// mere speed-up, as a stream cannot be ranked otherwise; so it looks into shared nodes too.
PlanPtr bound_ranks(PlanPtr node, Conditions& conditions) {
  for (const auto& [column, bounds] : bounds_by_column(conditions, node->batch_mode())) {
    if (!bounds.has_end()) continue;
    const bool is_empty = bounds.range.last < bounds.range.first;
    PlanPtr top = node->top_rows(column, is_empty ? RankRange{} : bounds.range, bounds.quota);
    if (top == nullptr) continue;
    node = std::move(top);
    if (is_empty) continue;
    std::erase_if(conditions, [&covered = bounds.covered](const ExprPtr& condition) {
      return covered.contains(condition);
    });
  }
  return node;
}

}  // namespace

PlanPtr FilterPusher::push(PlanPtr node, Conditions conditions) const {
  // A condition grows with each, so a tall stack of filtered views would cost the cube of its height.
  constexpr int most_computations = 32;
  const bool enters = computations_ <= most_computations && may_enter_(*node);
  node = bound_ranks(std::move(node), conditions);
  if (conditions.empty() || !enters) return filter(std::move(node), std::move(conditions));
  return node->filtered(std::move(conditions), *this);
}

FilterPusher FilterPusher::past_computation() const {
  FilterPusher onward = *this;
  ++onward.computations_;
  return onward;
}

}  // namespace weir::plan
