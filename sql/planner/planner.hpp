#pragma once

#include <string>
#include <vector>

#include "expressions/context.hpp"
#include "sql/planner/node.hpp"
#include "weir/topology.hpp"

namespace weir::plan {

/// Sends every change of `query`, with its `-U`, to one partition of `sink`.
PlanPtr deliver(PlanPtr query, Sink sink);

/// One job for all of `sinks`, which come from `deliver` and `binder::bind_insert`. What they have in
/// common is computed once. Throws if some step cannot run; touches no server or file.
Topology to_topology(std::vector<PlanPtr> sinks, const ExprContext& context,
                     std::optional<TimeToLive> time_to_live);

/// The plan that would run for queries or sinks, a line per step.
std::string explain(std::vector<PlanPtr> roots);

}  // namespace weir::plan
