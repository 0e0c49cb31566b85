#pragma once

#include <unordered_map>
#include <vector>

#include "sql/planner/node.hpp"
#include "weir/time_zone.hpp"
#include "weir/topology.hpp"

namespace weir::plan {

class Calc;
class Scan;

/// Tells each node of a plan by what it means, so that its state is found again after an edit.
///
/// A column is known by how it is computed from the columns of tables, wherever the rewrites put it.
/// Names, connector options, columns that the node does not get, and filters of append-only streams are
/// left out. A filter of a stream that updates counts: changing it could retract rows that were never added.
class Identities {
public:
  /// `order` is `bottom_up(roots)`.
  Identities(const std::vector<PlanPtr>& order, const std::vector<PlanPtr>& roots, const TimeZone& zone);

  Identity of(const PlanPtr& node) const { return lineages_.at(node).rows; }

private:
  struct Lineage {
    Identity rows;
    std::vector<Hash> columns;
  };

  Lineage trace(const Node& node, const ColumnUse& used) const;
  Lineage trace_scan(const Scan& scan) const;
  Lineage trace_calc(const Calc& calc) const;
  Lineage trace_union(const Node& node) const;
  Lineage trace_step(const Node& node, const ColumnUse& used) const;

  Hash zone_;
  std::unordered_map<PlanPtr, Lineage> lineages_;
};

}  // namespace weir::plan
