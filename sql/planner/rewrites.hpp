#pragma once

#include <unordered_map>
#include <vector>

#include "sql/planner/node.hpp"
#include "sql/planner/plan_options.hpp"

namespace weir::plan {

/// What is read of each node, by all of its readers together. `order` is `bottom_up(roots)`.
std::unordered_map<PlanPtr, ColumnUse> uses_of(const std::vector<PlanPtr>& order,
                                               const std::vector<PlanPtr>& roots);

/// Plans that are ready to run and, if the options say so, cost less. Each rewrite visits a node once,
/// however it is shared.
std::vector<PlanPtr> rewrite(std::vector<PlanPtr> roots, const PlanOptions& options);

}  // namespace weir::plan
