#include "sql/planner/nodes/union.hpp"

#include "operators/calc.hpp"
#include "sql/planner/filter_pusher.hpp"
#include "sql/planner/lowering.hpp"

namespace weir::plan {

Union::Union(std::vector<PlanPtr> inputs, Origin origin) : Node{std::move(inputs), std::move(origin)} {
  Output output{.columns = input()->columns()};
  for (const PlanPtr& branch : Node::inputs()) {
    output.changes = output.changes | branch->changes();
    for (int index = 0; index < branch->width(); ++index) {
      OutputColumn& merged = output.columns[index];
      const OutputColumn& own = branch->column(index);
      if (own.type.nullable()) merged.type = merged.type.with_nullable(true);
      if (own.time != merged.time) merged.time = TimeAttribute::none;
      if (own.window != merged.window) merged.window.reset();
    }
  }
  set_output(std::move(output));
}

std::vector<ColumnUse> Union::reads(const ColumnUse& used) const {
  return std::vector(inputs().size(), used);
}

Rewritten Union::rebuilt(std::span<const Rewritten> inputs, const ColumnUse&) const {
  std::vector<PlanPtr> branches;
  for (const Rewritten& branch : inputs) branches.push_back(branch.node);
  return {std::make_shared<Union>(std::move(branches), origin()), inputs.front().map};
}

PlanPtr Union::filtered(Conditions conditions, const FilterPusher& pusher) const {
  std::vector<PlanPtr> branches = inputs();
  for (PlanPtr& branch : branches) branch = pusher.push(branch, conditions);
  return with_inputs(branches);
}

Stream Union::lower(Lowering& lowering) const {
  std::vector<Feed> feeds;
  feeds.reserve(inputs().size());
  for (size_t i = 0; i < inputs().size(); ++i) feeds.push_back(Feed::forward(lowering.input(i)));
  return lowering.add(OperatorNode{make_calc({.outputs = refs()})}, feeds);
}

}  // namespace weir::plan
