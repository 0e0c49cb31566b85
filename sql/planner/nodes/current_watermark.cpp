#include "sql/planner/nodes/current_watermark.hpp"

#include "operators/current_watermark.hpp"
#include "sql/planner/lowering.hpp"

namespace weir::plan {

CurrentWatermark::CurrentWatermark(PlanPtr input, Type type, Origin origin)
    : Node{{std::move(input)}, std::move(origin)} {
  const Node& source = *Node::input();
  Output output{source.columns(), source.changes(), source.unique_keys()};
  output.columns.push_back({"$watermark", std::move(type)});
  set_output(std::move(output));
}

Rewritten CurrentWatermark::rebuilt(std::span<const Rewritten> inputs, const ColumnUse&) const {
  const auto& [source, map] = inputs.front();
  return {std::make_shared<CurrentWatermark>(source, type(), origin()),
          map.followed_by(ColumnMap::identity(1), source->width())};
}

Stream CurrentWatermark::lower(Lowering& lowering) const {
  return lowering.add(OperatorNode{make_current_watermark(type())}, {Feed::forward(lowering.input())});
}

}  // namespace weir::plan
