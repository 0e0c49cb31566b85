#pragma once

#include <unordered_map>
#include <unordered_set>

#include "sql/planner/node.hpp"

/// Repairs retractions that differ from the rows which they take back.
namespace weir::plan {

/// The same rows. If projections have dropped their unique key, only the last step now does, so that readers
/// who need the key and readers who do not can share one computation of a column such as UUID().
PlanPtr with_key_in_reach(const PlanPtr& node);

/// The same rows, each retracted as it was sent. `node` itself if no unique key tells them apart.
PlanPtr retracting_by_key(const PlanPtr& node, const Origin& origin);

/// The nodes that compute a column anew for a retraction, where a later step needs it as it was sent. `order`
/// has inputs before their readers, and `uses` tells what is read of each.
std::unordered_set<PlanPtr> harmful_recomputations(const std::vector<PlanPtr>& order,
                                                   const std::unordered_map<PlanPtr, ColumnUse>& uses);

/// The same rows, each retracted as it was sent. `node` is one of those above, and `used` what is read of it.
PlanPtr retracting_exactly(const PlanPtr& node, const ColumnUse& used);

}  // namespace weir::plan
