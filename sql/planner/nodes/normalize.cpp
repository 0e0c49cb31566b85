#include "sql/planner/nodes/normalize.hpp"

#include <algorithm>

#include "operators/rank/rank.hpp"
#include "sql/planner/lowering.hpp"

namespace weir::plan {

Normalize::Normalize(PlanPtr input, std::vector<int> key, Origin origin)
    : Node{{std::move(input)}, std::move(origin)}, key_{std::move(key)} {
  set_output({Node::input()->columns(), ChangeSet::all(), {key_}});
}

Description Normalize::describe() const {
  return Description{"Normalize", input()->columns()}.add("by", key_);
}

std::vector<ColumnUse> Normalize::reads(const ColumnUse& used) const {
  ColumnUse read = used;
  read.add(key_);
  return {read};
}

Rewritten Normalize::rebuilt(std::span<const Rewritten> inputs, const ColumnUse&) const {
  const auto& [source, map] = inputs.front();
  return {std::make_shared<Normalize>(source, map(key_), origin()), map};
}

std::optional<int> Normalize::filter_source(int column) const {
  return std::ranges::count(key_, column) > 0 ? std::optional{column} : std::nullopt;
}

Stream Normalize::lower(Lowering& lowering) const {
  OperatorNode task =
      lowering.expiring(make_normalize(types_of(columns()), key_, lowering.update_before_wanted()),
                        "the latest row of each key");
  return lowering.add(std::move(task), {Feed::by_key(lowering.input(), key_)}).partitioned(key_);
}

}  // namespace weir::plan
