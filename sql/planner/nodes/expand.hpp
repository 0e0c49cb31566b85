#pragma once

#include "operators/expand.hpp"
#include "sql/planner/node.hpp"

namespace weir::plan {

/// Repeats each row for each grouping set: see `ExpandSpec`.
class Expand final : public Node {
public:
  Expand(PlanPtr input, ExpandSpec spec, Origin origin);

  Description describe() const override;
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  std::optional<int> filter_source(int column) const override;
  Stream lower(Lowering& lowering) const override;

private:
  ExpandSpec spec_;
};

}  // namespace weir::plan
