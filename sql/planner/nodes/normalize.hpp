#pragma once

#include <vector>

#include "sql/planner/node.hpp"

namespace weir::plan {

/// Turns changes by key, which may be repeated or lack `-U`, into a changelog with exact retractions.
class Normalize final : public Node {
public:
  Normalize(PlanPtr input, std::vector<int> key, Origin origin);

  Description describe() const override;
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  std::optional<int> filter_source(int column) const override;
  TimeNeed needs_of_time(TimeNeed wanted) const override { return to_retract_earlier_rows(wanted); }
  Stream lower(Lowering& lowering) const override;

private:
  std::vector<int> key_;
};

}  // namespace weir::plan
