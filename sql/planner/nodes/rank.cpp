#include "sql/planner/nodes/rank.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "operators/rank/qualifier.hpp"
#include "operators/sort.hpp"
#include "sql/planner/expr_tools.hpp"
#include "sql/planner/lowering.hpp"
#include "sql/planner/nodes/sort.hpp"

namespace weir::plan {
namespace {

/// The input, less rows that are seen to be hopeless before they are shuffled. A Top-1 is as quick without.
Stream qualified_rows(Lowering& lowering, const RankSpec& spec) {
  const Stream& rows = lowering.input();
  const bool has_few_places = spec.last > 1 && std::cmp_less(spec.last, lowering.settings().max_rows / 2);
  if (!has_few_places || spec.updating_input || spec.quota_column || spec.order.empty()) return rows;
  return lowering.add_preparation(OperatorNode{make_qualifier(spec)}, rows);
}

bool only_moves_up(const Node& input, const Rank::Spec& spec) {
  const auto stays = [&](int column) { return input.trend(column) == Trend::constant; };
  const auto never_worsens = [&](const SortColumn& by) {
    const bool starts_ahead = by.nulls_first && input.column(by.column).type.nullable();
    return stays(by.column) ||
           (input.trend(by.column) == (by.descending ? Trend::rises : Trend::falls) && !starts_ahead);
  };
  return input.updates() && !spec.quota_column && !spec.order.empty() &&
         std::ranges::all_of(spec.partition, stays) && std::ranges::all_of(spec.order, never_worsens);
}

}  // namespace

Rank::Rank(PlanPtr input, Spec spec, Origin origin)
    : Node{{std::move(input)}, std::move(origin)}, spec_{std::move(spec)} {
  set_output({output_columns(), output_changes(), output_keys()});
}

TimeAttribute Rank::time_order() const {
  return spec_.order.size() == 1 ? input()->column(spec_.order.front().column).time : TimeAttribute::none;
}

bool Rank::deduplicates() const {
  if (spec_.range.last != 1 || spec_.quota_column) return false;
  return time_order() == TimeAttribute::processing ||
         (time_order() == TimeAttribute::event && !spec_.is_limit);
}

bool Rank::keeps_first_row() const {
  return deduplicates() && !spec_.order.front().descending && !input()->updates() && !window();
}

bool Rank::keeps_first_of_passing_window() const {
  return keeps_first_row() && time_order() == TimeAttribute::processing && window(TimeAttribute::processing);
}

std::optional<WindowColumns> Rank::window(TimeAttribute time) const {
  if (time == TimeAttribute::processing && !spec_.frees_passing_windows) return std::nullopt;
  auto found = find_window(input()->columns(), spec_.partition);
  return found && found->windowing.time == time && !input()->updates() ? found : std::nullopt;
}

RankSpec Rank::operator_spec() const {
  const TimeAttribute time = time_order();
  // Of rows that tie the first wins, unless the order of arrival counts as that of time.
  const bool follows_arrival = time == TimeAttribute::processing || (deduplicates() && !input()->updates());
  return {.types = types_of(input()->columns()),
          .key = spec_.partition,
          .order = time == TimeAttribute::processing ? std::vector<SortColumn>{} : spec_.order,
          .newest_first = follows_arrival && spec_.order.front().descending,
          .first = spec_.range.first,
          .last = spec_.range.last,
          .quota_column = spec_.quota_column,
          .emit_rank = spec_.emit_rank,
          .updating_input = input()->updates(),
          .only_moves_up = only_moves_up(*input(), spec_)};
}

Columns Rank::output_columns() const {
  Columns columns = input()->columns();
  const bool is_windowed = window().has_value();
  for (OutputColumn& column : columns) {
    // Other rows come out long after they arrived.
    const bool in_step = batch_mode() || (is_windowed ? column.window.has_value() : deduplicates());
    if (!in_step) column = column.untimed();
  }
  if (spec_.emit_rank) columns.push_back({"$rank", Type::bigint().not_null()});
  return columns;
}

ChangeSet Rank::output_changes() const {
  if (batch_mode() || window() || keeps_first_row()) return ChangeSet::inserts();
  if (!operator_spec().updates_by_rank()) return {ChangeKind::insert, ChangeKind::remove};
  return input()->updates() ? ChangeSet::all() : ChangeSet::all().without(ChangeKind::remove);
}

std::vector<UniqueKey> Rank::output_keys() const {
  UniqueKey key = spec_.partition;
  if (spec_.range.first == spec_.range.last) return {key};
  key.push_back(input()->width());
  if (spec_.emit_rank) return {key};
  if (operator_spec().updates_by_rank()) return {};
  return keys_kept_in_order(input()->unique_keys(), spec_.partition);
}

Description Rank::describe() const {
  Description description{window() || keeps_first_of_passing_window() ? "WindowTopN"
                          : deduplicates()                            ? "Deduplicate"
                                                                      : "TopN",
                          input()->columns()};
  describe_order(description.add("by", spec_.partition), spec_.order);
  if (spec_.quota_column) description.add("at most", std::span{&*spec_.quota_column, 1});
  const auto [first, last] = spec_.range;
  const std::string ranks =
      last == RankRange::unbounded ? fmt::format("from {}", first) : fmt::format("{} to {}", first, last);
  return description.add("ranks", spec_.emit_rank ? ranks + ", shown" : ranks);
}

std::vector<ColumnUse> Rank::reads(const ColumnUse& used) const {
  ColumnUse read = used.slice(0, input()->width());
  read.add(spec_.partition);
  add_reads(read, spec_.order);
  if (spec_.quota_column) read.add(*spec_.quota_column);
  return {read};
}

Rewritten Rank::rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const {
  const auto& [source, map] = inputs.front();
  const ColumnUse rank = used.slice(input()->width(), spec_.emit_rank ? 1 : 0);
  Spec spec = spec_;
  spec.partition = map(spec_.partition);
  spec.order = remapped(spec_.order, map);
  spec.emit_rank = spec_.emit_rank && rank.has(0);
  if (spec_.quota_column) spec.quota_column = map(*spec_.quota_column);
  return {std::make_shared<Rank>(source, std::move(spec), origin()),
          map.followed_by(ColumnMap::keeping(rank), source->width())};
}

std::optional<int> Rank::filter_source(int column) const {
  return std::ranges::count(spec_.partition, column) > 0 ? std::optional{column} : std::nullopt;
}

bool Rank::reads_watermark() const {
  return window() || (keeps_first_row() && time_order() == TimeAttribute::event);
}

TimeNeed Rank::needs_of_time(TimeNeed wanted) const {
  if (window() || keeps_first_row()) return Node::needs_of_time(wanted);
  return deduplicates() ? to_retract_earlier_rows(wanted) : TimeNeed::none;
}

Stream Rank::lower(Lowering& lowering) const {
  if (keeps_first_row() && !keeps_first_of_passing_window()) return lower_first_row(lowering);
  RankSpec spec = operator_spec();
  spec.emit_update_before = lowering.update_before_wanted();
  const auto windowed = window();
  if (batch_mode()) {
    spec.emission = RankSpec::AtEnd{};
  } else if (windowed) {
    spec.emission = RankSpec::AtWindowClose{windowed->end, lowering.clock_of(windowed->windowing)};
  } else if (const auto& mini_batch = lowering.settings().mini_batch) {
    // A mini-batch would make rows late, and hide versions from a temporal join.
    if (needs_of_time(lowering.time_wanted()) == TimeNeed::none) spec.emission = *mini_batch;
  }
  const auto passing = window(TimeAttribute::processing);
  if (passing) spec.passing_windows = {passing->start, passing->end, lowering.clock_of(passing->windowing)};
  const Stream rows = windowed || passing ? lowering.input() : qualified_rows(lowering, spec);
  const bool keeps_all = spec.updating_input && !spec.only_moves_up;
  const bool is_small = spec_.partition.empty() && !keeps_all;
  return lowering
      .add(windowed || passing
               ? lowering.timed(make_rank(std::move(spec)), "the top rows of open windows", !passing)
               : lowering.expiring(make_rank(std::move(spec)),
                                   keeps_all ? "every row" : "the top rows of each partition",
                                   is_small ? Retention::Bound::size : Retention::Bound::time_to_live),
           {Feed::by_key(rows, spec_.partition)})
      .partitioned(spec_.partition);
}

Stream Rank::lower_first_row(Lowering& lowering) const {
  const std::vector<int>& key = spec_.partition;
  Stream rows = lowering.input();
  if (time_order() == TimeAttribute::event) {
    TimeSortSpec sort{
        .types = types_of(input()->columns()), .time_column = spec_.order.front().column, .key = key};
    rows = lowering
               .add(lowering.timed(make_time_sort(std::move(sort)), "rows to be sorted"),
                    {Feed::by_key(rows, key)})
               .partitioned(key);
  }
  rows = lowering.add(lowering.expiring(make_first_row(key, spec_.emit_rank), "each key that has been seen"),
                      {Feed::by_key(rows, key)});
  return rows.partitioned(key);
}

}  // namespace weir::plan
