#pragma once

#include <vector>

#include "sql/planner/node.hpp"

namespace weir::plan {

/// UNION ALL of inputs whose columns have the same types, but for nullability.
class Union final : public Node {
public:
  Union(std::vector<PlanPtr> inputs, Origin origin);

  Description describe() const override { return Description{"Union"}; }
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  PlanPtr filtered(Conditions conditions, const FilterPusher& pusher) const override;
  bool needs_update_before(size_t, bool wanted) const override { return wanted; }
  Stream lower(Lowering& lowering) const override;
};

}  // namespace weir::plan
