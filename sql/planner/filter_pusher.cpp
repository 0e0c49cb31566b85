#include "sql/planner/filter_pusher.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "sql/planner/nodes/calc.hpp"

namespace weir::plan {
namespace {

constexpr int64_t unbounded = std::numeric_limits<int64_t>::max();

/// What a comparison of an integer column with a constant allows of it, if it is a rank.
struct RankBound {
  int column;
  RankRange range;
};

std::optional<RankBound> as_rank_bound(const Expr& condition) {
  const auto comparison = as_comparison(condition);
  if (!comparison) return std::nullopt;
  const bool is_upper = as_integer(*comparison->right).has_value();
  const auto column = as_column(*unwidened(is_upper ? comparison->left : comparison->right));
  const auto constant = as_integer(*(is_upper ? comparison->right : comparison->left));
  if (!column || !constant) return std::nullopt;

  const int64_t value = std::clamp<int64_t>(*constant, 0, unbounded - 1);
  const int64_t gap = comparison->kind == Comparison::Kind::less ? 1 : 0;
  if (comparison->kind == Comparison::Kind::equal) return RankBound{*column, {value, value}};
  return RankBound{*column, is_upper ? RankRange{1, value - gap} : RankRange{value + gap, unbounded}};
}

/// Turns each ROW_NUMBER that `conditions` bound into a Top-N, and takes those conditions out. This is no
/// mere speed-up, as a stream cannot be ranked otherwise; so it looks into shared nodes too.
PlanPtr bound_ranks(PlanPtr node, Conditions& conditions) {
  std::map<int, RankRange> ranges;
  for (const ExprPtr& condition : conditions) {
    const auto bound = as_rank_bound(*condition);
    if (!bound) continue;
    RankRange& range = ranges.try_emplace(bound->column, RankRange{1, unbounded}).first->second;
    range = {std::max(range.first, bound->range.first), std::min(range.last, bound->range.last)};
  }
  for (const auto& [column, range] : ranges) {
    const bool is_empty = range.last < range.first;
    PlanPtr top = range.last == unbounded ? nullptr : node->top_rows(column, is_empty ? RankRange{} : range);
    if (top == nullptr) continue;
    node = std::move(top);
    std::erase_if(conditions, [&, rank = column](const ExprPtr& condition) {
      const auto bound = as_rank_bound(*condition);
      return !is_empty && bound && bound->column == rank;
    });
  }
  return node;
}

}  // namespace

PlanPtr FilterPusher::push(PlanPtr node, Conditions conditions) const {
  const bool enters = may_enter_(*node);
  node = bound_ranks(std::move(node), conditions);
  if (conditions.empty() || !enters) return filter(std::move(node), std::move(conditions));
  return node->filtered(std::move(conditions), *this);
}

}  // namespace weir::plan
