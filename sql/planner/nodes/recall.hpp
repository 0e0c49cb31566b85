#pragma once

#include <vector>

#include "sql/planner/node.hpp"

namespace weir::plan {

/// Gives each retraction the values of a row that agrees with it on `key`, which many rows may share.
class Recall final : public Node {
public:
  Recall(PlanPtr input, std::vector<int> key, Origin origin);

  Description describe() const override;
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  TimeNeed needs_of_time(TimeNeed wanted) const override { return to_retract_earlier_rows(wanted); }
  Stream lower(Lowering& lowering) const override;

private:
  std::vector<int> key_;
};

}  // namespace weir::plan
