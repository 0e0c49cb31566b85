#include "sql/planner/nodes/expand.hpp"

#include "sql/planner/lowering.hpp"

namespace weir::plan {

Expand::Expand(PlanPtr input, ExpandSpec spec, Origin origin)
    : Node{{std::move(input)}, std::move(origin)}, spec_{std::move(spec)} {
  const Node& source = *Node::input();
  Columns columns = source.columns();
  for (const int key : spec_.keys)
    columns.push_back({source.column(key).name, source.column(key).type.with_nullable(true)});
  columns.push_back({"$set", Type::bigint().not_null()});
  set_output({std::move(columns), source.changes(), {}});
}

Description Expand::describe() const {
  std::string sets;
  for (const std::vector<bool>& set : spec_.sets) {
    sets += sets.empty() ? "(" : ", (";
    for (const bool grouped : set) sets += grouped ? '1' : '0';
    sets += ')';
  }
  return Description{"Expand", input()->columns()}.add("keys", spec_.keys).add("sets", sets);
}

std::vector<ColumnUse> Expand::reads(const ColumnUse& used) const {
  ColumnUse read = used.slice(0, input()->width());
  read.add(spec_.keys);
  return {read};
}

Rewritten Expand::rebuilt(std::span<const Rewritten> inputs, const ColumnUse&) const {
  const auto& [source, map] = inputs.front();
  return {std::make_shared<Expand>(source, ExpandSpec{map(spec_.keys), spec_.sets}, origin()),
          map.followed_by(ColumnMap::identity(width() - input()->width()), source->width())};
}

std::optional<int> Expand::filter_source(int column) const {
  return column < input()->width() ? std::optional{column} : std::nullopt;
}

Stream Expand::lower(Lowering& lowering) const {
  return lowering.add(OperatorNode{make_expand(spec_)}, {Feed::forward(lowering.input())});
}

}  // namespace weir::plan
