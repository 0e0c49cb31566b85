#pragma once

#include <unordered_map>
#include <vector>

#include "expressions/context.hpp"
#include "sql/planner/lowering.hpp"
#include "sql/planner/plan_options.hpp"
#include "weir/topology.hpp"

namespace weir::plan {

struct LoweredPlan {
  /// As they were rewritten.
  std::vector<PlanPtr> roots;
  std::unordered_map<PlanPtr, LoweredStep> steps;
  Topology topology;
};

/// One job for all of `roots`, which come from `deliver` and `binder::bind_insert`. What they have in
/// common is computed once. Throws if some step cannot run; touches no server or file.
LoweredPlan lower(std::vector<PlanPtr> roots, const ExprContext& context, const PlanOptions& options);

}  // namespace weir::plan
