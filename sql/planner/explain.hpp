#pragma once

#include <string>

#include "sql/planner/planner.hpp"
#include "weir/metrics.hpp"

namespace weir::plan {

/// The plan as a tree: each step with its changes, its unique key, and what it keeps for how long. Unless
/// `metrics` is null, they are of a job that ran the plan's topology.
std::string explain(const LoweredPlan& plan, const JobMetrics* metrics = nullptr);

}  // namespace weir::plan
