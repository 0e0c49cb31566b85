#pragma once

#include "operators/unnest.hpp"
#include "sql/planner/node.hpp"

namespace weir::plan {

/// Repeats each row for each element of a collection: see `UnnestSpec`.
class Unnest final : public Node {
public:
  Unnest(PlanPtr input, UnnestSpec spec, Origin origin);

  const UnnestSpec& spec() const { return spec_; }

  Description describe() const override;
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  std::optional<int> filter_source(int column) const override;
  Stream lower(Lowering& lowering) const override;

private:
  UnnestSpec spec_;
};

}  // namespace weir::plan
