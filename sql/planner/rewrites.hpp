#pragma once

#include <vector>

#include "sql/planner/node.hpp"

namespace weir::plan {

/// Plans with the same results that cost less. Each rewrite visits a node once, however it is shared.
std::vector<PlanPtr> optimize(std::vector<PlanPtr> roots);

}  // namespace weir::plan
