#pragma once

#include "sql/planner/node.hpp"

/// Repairs retractions that differ from the rows which they take back.
namespace weir::plan {

/// The same rows. If projections have dropped their unique key, only the last step now does, so that readers
/// who need the key and readers who do not can share one computation of a column such as UUID().
PlanPtr with_key_in_reach(const PlanPtr& node);

/// The same rows, each retracted as it was sent. `node` itself if no unique key tells them apart.
PlanPtr retracting_by_key(const PlanPtr& node, const Origin& origin);

}  // namespace weir::plan
