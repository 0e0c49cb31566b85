#include "sql/planner/nodes/set_operation.hpp"

#include "sql/planner/lowering.hpp"

namespace weir::plan {

SetOperation::SetOperation(PlanPtr left, PlanPtr right, SetOperationSpec spec, Origin origin)
    : Node{{std::move(left), std::move(right)}, std::move(origin)}, spec_{std::move(spec)} {
  Output output;
  for (int index = 0; index < input()->width(); ++index) {
    OutputColumn& column = output.columns.emplace_back(input()->column(index).untimed());
    if (input(1)->column(index).type.nullable()) column.type = column.type.with_nullable(true);
  }
  const bool retracts =
      spec_.kind == SetOperationSpec::Kind::except || input(0)->updates() || input(1)->updates();
  if (retracts && !batch_mode()) output.changes = {ChangeKind::insert, ChangeKind::remove};
  if (!spec_.all) output.unique_keys.push_back(column_range(0, input()->width()));
  spec_.types = types_of(output.columns);
  spec_.at_end = batch_mode();
  set_output(std::move(output));
}

Rewritten SetOperation::rebuilt(std::span<const Rewritten> inputs, const ColumnUse&) const {
  return {std::make_shared<SetOperation>(inputs[0].node, inputs[1].node, spec_, origin()), inputs[0].map};
}

Stream SetOperation::lower(Lowering& lowering) const {
  const std::vector<int> key = column_range(0, width());
  return lowering
      .add(lowering.expiring(make_set_operation(spec_), "each distinct row"),
           {Feed::by_key(lowering.input(0), key), Feed::by_key(lowering.input(1), key).into(Port::right)})
      .partitioned(key);
}

}  // namespace weir::plan
