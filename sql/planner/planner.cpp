#include "sql/planner/planner.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "sql/planner/identities.hpp"
#include "sql/planner/rewrites.hpp"

namespace weir::plan {
namespace {

using Demands = std::unordered_map<PlanPtr, Demand>;

Demands demands_on(const std::vector<PlanPtr>& order, const std::vector<PlanPtr>& roots) {
  Demands demands;
  for (const PlanPtr& root : roots) demands[root].update_before = true;
  for (size_t position = order.size(); position-- > 0;) {
    const PlanPtr& node = order[position];
    const Demand wanted = demands.at(node);
    for (size_t i = 0; i < node->inputs().size(); ++i) {
      Demand& demand = demands[node->input(i)];
      demand.update_before = demand.update_before || node->needs_update_before(i, wanted.update_before);
      demand.time = std::max(demand.time, node->needs_of_time(wanted.time));
    }
  }
  return demands;
}

}  // namespace

LoweredPlan lower(std::vector<PlanPtr> roots, const ExprContext& context, const PlanOptions& options) {
  LoweredPlan plan{rewrite(std::move(roots), options)};
  const std::vector<PlanPtr> order = bottom_up(plan.roots);
  const Demands demands = demands_on(order, plan.roots);

  Lowering::Job job{{}, &context, options.time_to_live};
  const Identities identities{order, plan.roots, context.settings.zone};
  std::unordered_map<PlanPtr, Stream> streams;
  for (const PlanPtr& node : order) {
    std::vector<Stream> inputs;
    for (const PlanPtr& input : node->inputs()) inputs.push_back(streams.at(input));
    Lowering lowering{job, *node, identities.of(node), std::move(inputs), demands.at(node)};
    try {
      streams.emplace(node, node->lower(lowering));
    } catch (Error& error) {
      throw std::move(error).at(node->origin().span);
    }
    plan.steps.emplace(node, std::move(lowering).step());
  }
  plan.topology = std::move(job.topology);
  return plan;
}

}  // namespace weir::plan
