#include "sql/planner/nodes/recall.hpp"

#include "operators/recall.hpp"
#include "sql/planner/lowering.hpp"

namespace weir::plan {

Recall::Recall(PlanPtr input, std::vector<int> key, Origin origin)
    : Node{{std::move(input)}, std::move(origin)}, key_{std::move(key)} {
  set_output({Node::input()->columns(), Node::input()->changes(), {}});
}

Description Recall::describe() const { return Description{"Recall", input()->columns()}.add("by", key_); }

std::vector<ColumnUse> Recall::reads(const ColumnUse& used) const {
  ColumnUse read = used;
  read.add(key_);
  return {read};
}

Rewritten Recall::rebuilt(std::span<const Rewritten> inputs, const ColumnUse&) const {
  const auto& [source, map] = inputs.front();
  return {std::make_shared<Recall>(source, map(key_), origin()), map};
}

Stream Recall::lower(Lowering& lowering) const {
  OperatorNode task =
      lowering.expiring(make_recall(types_of(columns()), key_), "every row, to retract it as it was sent");
  return lowering.add(std::move(task), {Feed::by_key(lowering.input(), key_)}).partitioned(key_);
}

}  // namespace weir::plan
