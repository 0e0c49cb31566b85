#include "sql/planner/nodes/sort.hpp"

#include <algorithm>
#include <limits>

#include "core/errors.hpp"
#include "operators/limit.hpp"
#include "operators/sort.hpp"
#include "sql/planner/lowering.hpp"
#include "sql/planner/nodes/rank.hpp"

namespace weir::plan {

RankRange Ordering::range() const {
  // No table has so many rows, and their sum cannot overflow.
  constexpr int64_t most = std::numeric_limits<int64_t>::max() / 4;
  const int64_t skipped = std::min(offset, most);
  return {skipped + 1, skipped + std::min(limit.value_or(most), most)};
}

Sort::Sort(PlanPtr input, Ordering ordering, Origin origin)
    : Node{{std::move(input)}, std::move(origin)}, ordering_{std::move(ordering)} {
  Output output{Node::input()->columns(), ChangeSet::inserts(), Node::input()->unique_keys()};
  if (ordering_.limit == 1) output.unique_keys.emplace_back();
  set_output(std::move(output));
}

Description Sort::describe() const {
  Description description{ordering_.keys.empty() ? "Limit" : "Sort", input()->columns()};
  describe_order(description, ordering_.keys);
  return description.add("offset", ordering_.offset > 0 ? std::to_string(ordering_.offset) : "")
      .add("limit", ordering_.limit ? std::to_string(*ordering_.limit) : "");
}

std::vector<ColumnUse> Sort::reads(const ColumnUse& used) const {
  ColumnUse read = used;
  add_reads(read, ordering_.keys);
  return {read};
}

Rewritten Sort::rebuilt(std::span<const Rewritten> inputs, const ColumnUse&) const {
  const auto& [source, map] = inputs.front();
  return {sort(source, {remapped(ordering_.keys, map), ordering_.offset, ordering_.limit}, origin()), map};
}

Stream Sort::lower(Lowering& lowering) const {
  if (input()->updates() && ordering_.limit != 0) {
    throw input_error("{} needs a LIMIT here, because earlier rows can be revised",
                      ordering_.keys.empty() ? "OFFSET" : "ORDER BY")
        .hint("add a LIMIT, or SET 'execution.runtime-mode' = 'batch'");
  }
  Stream rows = ordering_.keys.empty() ? lowering.input() : sorted(lowering);
  if (ordering_.offset == 0 && !ordering_.limit) return rows;
  return lowering.add(OperatorNode{make_limit(ordering_.offset, ordering_.limit)}, {Feed::by_key(rows, {})});
}

Stream Sort::sorted(Lowering& lowering) const {
  const Feed all = Feed::by_key(lowering.input(), {});
  const std::vector<SortColumn>& keys = ordering_.keys;
  if (batch_mode())
    return lowering.add(lowering.timed(make_sort(types_of(columns()), keys), "rows to be sorted", false),
                        {all});

  const OutputColumn& first = column(keys.front().column);
  if (first.time == TimeAttribute::none || keys.front().descending) {
    throw input_error("a stream can only be sorted by a time attribute, in ascending order")
        .hint("add a LIMIT, or SET 'execution.runtime-mode' = 'batch'");
  }
  // Rows arrive in the order of processing time.
  if (first.time == TimeAttribute::processing)
    return lowering.add(OperatorNode{make_limit(0, std::nullopt)}, {all});
  TimeSortSpec spec{.types = types_of(columns()),
                    .time_column = keys.front().column,
                    .then_by = {keys.begin() + 1, keys.end()}};
  return lowering.add(lowering.timed(make_time_sort(std::move(spec)), "rows to be sorted"), {all});
}

PlanPtr sort(PlanPtr input, Ordering ordering, Origin origin) {
  if (ordering.keys.empty() && ordering.offset == 0 && !ordering.limit) return input;
  if (ordering.limit == 0) {
    ordering.keys.clear();
  } else if (ordering.limit && (!ordering.keys.empty() || input->updates())) {
    return std::make_shared<Rank>(
        std::move(input), Rank::Spec{.order = ordering.keys, .range = ordering.range(), .is_limit = true},
        std::move(origin));
  }
  return std::make_shared<Sort>(std::move(input), std::move(ordering), std::move(origin));
}

void add_reads(ColumnUse& use, std::span<const SortColumn> order) {
  for (const SortColumn& key : order) use.add(key.column);
}

std::vector<SortColumn> remapped(std::vector<SortColumn> order, const ColumnMap& map) {
  for (SortColumn& key : order) key.column = map(key.column);
  return order;
}

void describe_order(Description& description, std::span<const SortColumn> order) {
  for (const SortColumn& key : order) {
    const char* nulls = key.nulls_first != key.descending ? ""
                        : key.nulls_first                 ? " nulls first"
                                                          : " nulls last";
    description.add(fmt::format("{}{}", key.descending ? "descending" : "ascending", nulls),
                    std::span{&key.column, 1});
  }
}

}  // namespace weir::plan
