#include "sql/planner/nodes/process.hpp"

#include "sql/planner/lowering.hpp"

namespace weir::plan {

Process::Process(PlanPtr input, ProcessSpec spec, Schema output, Origin origin)
    : Node{{std::move(input)}, std::move(origin)}, spec_{std::move(spec)}, output_{std::move(output)} {
  Columns columns;
  for (const Field& field : output_) columns.push_back({field.name, field.type});
  spec_.key_type = Node::input()->column(spec_.key).type;
  if (spec_.time) {
    spec_.time_type = Type{Node::input()->column(*spec_.time).type.kind(), 3}.not_null();
    columns.push_back({"$time", spec_.time_type, TimeAttribute::event});
  }
  set_output({std::move(columns)});
}

Description Process::describe() const {
  return Description{"Process", input()->columns()}
      .add("with", origin().words)
      .add("by", std::span{&spec_.key, 1})
      .unshared();
}

Rewritten Process::rebuilt(std::span<const Rewritten> inputs, const ColumnUse&) const {
  const auto& [source, map] = inputs.front();
  ProcessSpec spec = spec_;
  spec.row = map(spec.row);
  spec.key = map(spec.key);
  if (spec.time) spec.time = map(*spec.time);
  return {std::make_shared<Process>(source, std::move(spec), output_, origin()),
          ColumnMap::identity(width())};
}

Stream Process::lower(Lowering& lowering) const {
  lowering.keeps("the state and the timers that its code sets", Retention::Bound::size);
  OperatorNode task{.make_operator = make_process(spec_),
                    .waits_for_watermark = spec_.time && spec_.logic.has_timers};
  return lowering.add(std::move(task), {Feed::by_key(lowering.input(), {spec_.key})});
}

}  // namespace weir::plan
