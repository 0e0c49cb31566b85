#include "sql/planner/nodes/aggregate.hpp"

#include "expressions/aggregates/functions.hpp"
#include "operators/aggregate/group_by.hpp"
#include "sql/planner/lowering.hpp"
#include "sql/planner/nodes/window_aggregate.hpp"

namespace weir::plan {
namespace {

/// Whether the call's accumulator is known not to grow with the rows that it has seen.
bool has_fixed_size(const AggregateCall& call, bool input_retracts) {
  const Keeps kept = what_is_kept(call);
  return !call.distinct && (kept == Keeps::total || (kept == Keeps::one_value && !input_retracts));
}

ChangeSet changes_of(const Node& input, const Grouping& grouping) {
  if (input.batch_mode()) return ChangeSet::inserts();
  const ChangeSet own =
      grouping.calls.empty() ? ChangeSet::inserts() : ChangeSet::all().without(ChangeKind::remove);
  return input.updates() ? own | ChangeSet{ChangeKind::remove} : own;
}

}  // namespace

void add_reads(ColumnUse& use, const AggregateCall& call) {
  use.add(call.arguments);
  if (call.filter) use.add(*call.filter);
}

AggregateCall remapped(AggregateCall call, const ColumnMap& map) {
  call.arguments = map(call.arguments);
  if (call.filter) call.filter = map(*call.filter);
  return call;
}

void describe_call(Description& description, const AggregateCall& call) {
  const std::string label = call.function_text();
  call.arguments.empty() ? description.add(label, "*") : description.add(label, call.arguments);
  if (call.filter) description.add("filter", std::span{&*call.filter, 1});
}

ColumnUse Grouping::kept(const ColumnUse& used) const {
  ColumnUse result = used;
  result.add(column_range(0, key_count()));
  return result;
}

ColumnUse Grouping::reads(const ColumnUse& used, int width) const {
  ColumnUse read = ColumnUse::none(width);
  read.add(keys);
  for (const int call : used.slice(key_count(), static_cast<int>(calls.size())).columns())
    add_reads(read, calls[call]);
  return read;
}

Grouping Grouping::pruned(const ColumnUse& used, const ColumnMap& input) const {
  Grouping result{input(keys), {}};
  for (const int call : used.slice(key_count(), static_cast<int>(calls.size())).columns()) {
    result.calls.push_back(remapped(calls[call], input));
  }
  return result;
}

Columns Grouping::output_columns(const Columns& input) const {
  Columns columns;
  for (const int key : keys) columns.push_back(input[key].untimed());
  for (const AggregateCall& call : calls)
    columns.push_back({call.name + "$" + std::to_string(columns.size()), call.type});
  return columns;
}

void Grouping::check_for(const Node& input) const {
  if (!input.updates()) return;
  for (const AggregateCall& call : calls) call.require_retraction("its input makes updates");
}

void Grouping::describe(Description& description) const {
  description.add("by", keys);
  for (const AggregateCall& call : calls) describe_call(description, call);
}

Aggregate::Aggregate(PlanPtr input, Grouping grouping, Origin origin)
    : Node{{std::move(input)}, std::move(origin)}, grouping_{std::move(grouping)} {
  const Node& source = *Node::input();
  set_output({grouping_.output_columns(source.columns()),
              changes_of(source, grouping_),
              {column_range(0, grouping_.key_count())}});
}

Description Aggregate::describe() const {
  Description description{"Aggregate", input()->columns()};
  grouping_.describe(description);
  return description;
}

std::vector<ColumnUse> Aggregate::reads(const ColumnUse& used) const {
  return {grouping_.reads(used, input()->width())};
}

Rewritten Aggregate::rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const {
  const auto& [source, map] = inputs.front();
  return {aggregate(source, grouping_.pruned(used, map), origin()), ColumnMap::keeping(grouping_.kept(used))};
}

std::optional<int> Aggregate::filter_source(int column) const {
  return column < grouping_.key_count() ? std::optional{grouping_.keys[column]} : std::nullopt;
}

Trend Aggregate::trend(int column) const {
  if (input()->updates()) return Trend::unknown;
  if (column < grouping_.key_count()) return Trend::constant;
  const AggregateCall& call = grouping_.calls[column - grouping_.key_count()];
  if (call.user != nullptr) return Trend::unknown;
  if (call.name == "COUNT" || call.name == "MAX") return Trend::rises;
  return call.name == "MIN" ? Trend::falls : Trend::unknown;
}

Stream Aggregate::lower(Lowering& lowering) const {
  grouping_.check_for(*input());
  GroupBySpec spec{.input = types_of(input()->columns()),
                   .keys = grouping_.keys,
                   .aggregates = grouping_.calls,
                   .input_retracts = input()->updates(),
                   .emit_update_before = lowering.update_before_wanted(),
                   .at_end = batch_mode(),
                   .mini_batch = lowering.settings().mini_batch,
                   .overflow = lowering.settings().overflow};
  const bool keeps_values = !std::ranges::all_of(
      grouping_.calls, [&](const AggregateCall& call) { return has_fixed_size(call, input()->updates()); });
  const bool is_one_row = grouping_.keys.empty() && !keeps_values;
  return lowering
      .add(lowering.expiring(make_group_by(std::move(spec)),
                             keeps_values ? "the values of each group" : "a row per group",
                             is_one_row ? Retention::Bound::size : Retention::Bound::time_to_live),
           {Feed::by_key(lowering.input(), grouping_.keys)})
      .partitioned(column_range(0, grouping_.key_count()));
}

PlanPtr aggregate(PlanPtr input, Grouping grouping, Origin origin) {
  if (PlanPtr windowed = window_aggregate(input, grouping, origin)) return windowed;
  return std::make_shared<Aggregate>(std::move(input), std::move(grouping), std::move(origin));
}

PlanPtr distinct(PlanPtr input, Origin origin) {
  Grouping grouping{column_range(0, input->width()), {}};
  return aggregate(std::move(input), std::move(grouping), std::move(origin));
}

}  // namespace weir::plan
