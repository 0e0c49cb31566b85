#pragma once

#include <memory>
#include <vector>

#include "sql/planner/nodes/scan.hpp"

namespace weir::plan {

/// FOR SYSTEM_TIME AS OF processing time: adds to each row what its key finds in a table at that moment.
class LookupJoin final : public Node {
public:
  struct Spec {
    std::shared_ptr<const Scan::Table> table;
    bool outer = false;
    /// Over the input's columns, then the table's physical ones.
    Conditions conditions;
    /// The columns that it adds, over the table's physical ones.
    std::vector<ExprPtr> outputs;
    std::vector<std::string> names;
  };

  LookupJoin(PlanPtr input, Spec spec, Origin origin);

  Description describe() const override;
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  std::optional<int> filter_source(int column) const override;
  PlanPtr filtered(Conditions conditions, const FilterPusher& pusher) const override;
  /// The table may have changed since the insert was looked up.
  bool retracts_inexactly() const override { return updates(); }
  Stream lower(Lowering& lowering) const override;

private:
  int table_width() const { return static_cast<int>(spec_.table->physical.size()); }
  /// The output's columns, as expressions like the conditions.
  std::vector<ExprPtr> paired_outputs() const;
  Error missing_key() const;

  Spec spec_;
};

/// Throws unless `right` only filters and projects a table. `conditions` are over the
/// columns of both.
PlanPtr lookup_join(PlanPtr left, const Node& right, const Conditions& conditions, bool outer, Origin origin);

}  // namespace weir::plan
