#include "sql/binder/conditions.hpp"

#include "sql/binder/current_watermark.hpp"
#include "sql/binder/subqueries.hpp"
#include "sql/planner/filter_pusher.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/join.hpp"
#include "sql/planner/nodes/unnest.hpp"

namespace weir::binder {

plan::PlanPtr apply_condition(plan::PlanPtr input, const ExprPtr& condition, const Context& context) {
  Projection whole{std::move(input), {condition}};
  expand_current_watermarks(whole);
  plan::Conditions plain;
  plan::Conditions with_subqueries;
  for (ExprPtr& conjunct : plan::conjuncts_of(whole.exprs.front()))
    (has_subquery(conjunct) ? with_subqueries : plain).push_back(std::move(conjunct));

  input = filter_joins(whole.input, std::move(plain));
  for (const ExprPtr& conjunct : with_subqueries) {
    if (plan::PlanPtr joined = as_semi_join(input, conjunct, context)) {
      input = std::move(joined);
      continue;
    }
    Projection projection{input, {conjunct}};
    expand_subqueries(projection, context);
    input = filter_joins(projection.input, plan::conjuncts_of(projection.exprs.front()));
  }
  return input;
}

plan::PlanPtr filter_joins(const plan::PlanPtr& input, plan::Conditions conditions) {
  const auto is_join = [](const plan::Node& node) {
    return node.as<plan::Join>() != nullptr || node.as<plan::Unnest>() != nullptr;
  };
  const plan::FilterPusher pusher{is_join};
  // A join with no conditions to take still has its own to pass on.
  return conditions.empty() && is_join(*input) ? input->filtered({}, pusher)
                                               : pusher.push(input, std::move(conditions));
}

}  // namespace weir::binder
