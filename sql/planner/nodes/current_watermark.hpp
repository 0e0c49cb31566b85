#pragma once

#include "sql/planner/node.hpp"

namespace weir::plan {

/// Adds a column with the watermark that each row met.
class CurrentWatermark final : public Node {
public:
  CurrentWatermark(PlanPtr input, Type type, Origin origin);

  Description describe() const override {
    return Description{"CurrentWatermark"}.add("type", type().to_string());
  }
  std::vector<ColumnUse> reads(const ColumnUse& used) const override {
    return {used.slice(0, input()->width())};
  }
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  bool retracts_inexactly() const override { return updates(); }
  bool reads_watermark() const override { return true; }
  TimeNeed needs_of_time(TimeNeed) const override { return TimeNeed::exact; }
  Stream lower(Lowering& lowering) const override;

private:
  const Type& type() const { return columns().back().type; }
};

}  // namespace weir::plan
