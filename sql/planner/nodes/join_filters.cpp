#include <algorithm>
#include <array>

#include "sql/planner/filter_pusher.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/join.hpp"

namespace weir::plan {
namespace {

/// An outer join need not pad a side whose NULLs are filtered out at once.
JoinKind simplified(JoinKind kind, const Conditions& above, int left_width) {
  const auto still_pads = [&](Side side) {
    return pads(kind, side) && std::ranges::none_of(above, [&](const ExprPtr& condition) {
             return rejects_nulls(condition, side, left_width);
           });
  };
  if (!emits_pairs(kind)) return kind;
  if (still_pads(Side::left)) return still_pads(Side::right) ? JoinKind::full : JoinKind::right;
  return still_pads(Side::right) ? JoinKind::left : JoinKind::inner;
}

/// Whether `condition` links the two inputs of an inner join at the top of `node`. Even if it can fail it
/// must go there, or `FROM a, b, c WHERE a.x + 1 = b.x` would pair every row of `a` with every row of `b`.
bool links_inputs(const ExprPtr& condition, const Node& node) {
  const Join* below = node.as<Join>();
  if (below == nullptr || below->spec().kind != JoinKind::inner) return false;
  const int left_width = below->input(0)->width();
  const Side side = side_of(condition, left_width);
  if (side == Side::right) return links_inputs(shift(condition, -left_width), *below->input(1));
  return side == Side::both || links_inputs(condition, *below->input(0));
}

/// Collects the conditions that go into the inputs of a join.
class InputFilters {
public:
  explicit InputFilters(const Join& join) : join_{&join} {}

  /// Takes `condition` if it reads just one input, which `allows` to be filtered.
  bool take(const ExprPtr& condition, const std::function<bool(Side)>& allows) {
    const int left_width = join_->input(0)->width();
    const Side side = side_of(condition, left_width);
    if ((side != Side::left && side != Side::right) || !allows(side) || !condition->deterministic())
      return false;
    // Filtering versions would bring older ones back.
    if (side == Side::right && join_->spec().temporal) return false;
    const size_t input = side == Side::left ? 0 : 1;
    ExprPtr own = shift(condition, input == 0 ? 0 : -left_width);
    if (own->fallible() && !links_inputs(own, *join_->input(input))) return false;
    conditions_.at(input).push_back(std::move(own));
    return true;
  }

  PlanPtr filtered(size_t input, const FilterPusher& pusher) const {
    return pusher.push(join_->input(input), conditions_.at(input));
  }

private:
  const Join* join_;
  std::array<Conditions, 2> conditions_;
};

}  // namespace

PlanPtr Join::filtered(Conditions conditions, const FilterPusher& pusher) const {
  Spec spec{simplified(spec_.kind, conditions, left().width()), {}, spec_.temporal};
  const auto drops_unmatched = [&](Side side) {
    return side == Side::left ? !pads(spec.kind, Side::right) && spec.kind != JoinKind::anti
                              : !pads(spec.kind, Side::left);
  };
  const auto is_never_padded = [&](Side side) { return !pads(spec.kind, side); };

  InputFilters inputs{*this};
  for (const ExprPtr& condition : spec_.conditions) {
    if (!inputs.take(condition, drops_unmatched)) spec.conditions.push_back(condition);
  }
  Conditions above;
  for (ExprPtr& condition : conditions) {
    if (inputs.take(condition, is_never_padded)) continue;
    const bool pairs_rows = spec.kind == JoinKind::inner && condition->deterministic();
    (pairs_rows ? spec.conditions : above).push_back(std::move(condition));
  }
  return filter(join(inputs.filtered(0, pusher), inputs.filtered(1, pusher), std::move(spec), origin()),
                std::move(above));
}

}  // namespace weir::plan
