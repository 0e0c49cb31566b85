#pragma once

#include "operators/set_operation.hpp"
#include "sql/planner/node.hpp"

namespace weir::plan {

/// INTERSECT or EXCEPT of inputs whose columns have the same types, but for nullability.
class SetOperation final : public Node {
public:
  /// Of `spec`, only the kind and `all` count.
  SetOperation(PlanPtr left, PlanPtr right, SetOperationSpec spec, Origin origin);

  Description describe() const override { return Description{origin().words}; }
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  bool needs_exact_retractions() const override { return true; }
  Stream lower(Lowering& lowering) const override;

private:
  SetOperationSpec spec_;
};

}  // namespace weir::plan
