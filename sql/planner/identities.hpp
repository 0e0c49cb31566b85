#pragma once

#include <unordered_map>
#include <vector>

#include "sql/planner/node.hpp"
#include "weir/topology.hpp"

namespace weir::plan {

/// Tells each node of a plan by what it means, so that its state is found again after an edit.
///
/// A column is known by how it is computed from the columns of tables, wherever the rewrites put it.
/// Names, connector options, columns that the node does not get, and filters of append-only streams are
/// left out. A filter of a stream that updates counts: changing it could retract rows that were never added.
class Identities {
public:
  /// Its inputs must have been added.
  Identity add(const PlanPtr& node);

private:
  struct Lineage {
    Identity rows;
    std::vector<Hash> columns;
  };

  Lineage trace(const Node& node) const;

  std::unordered_map<PlanPtr, Lineage> lineages_;
};

}  // namespace weir::plan
