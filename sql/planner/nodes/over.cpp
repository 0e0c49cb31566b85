#include "sql/planner/nodes/over.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "operators/over/framed_calls.hpp"
#include "sql/planner/lowering.hpp"
#include "sql/planner/nodes/aggregate.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/rank.hpp"
#include "sql/planner/nodes/sort.hpp"

namespace weir::plan {
namespace {

constexpr std::string_view batch_mode_hint = "for bounded input, SET 'execution.runtime-mode' = 'batch'";

bool looks_ahead(const AggregateCall& call) {
  if (call.name == "LAG") return call.parameters.front() < 0;
  if (call.name == "LEAD") return call.parameters.front() > 0;
  return call.name == "NTILE" || call.name == "PERCENT_RANK" || call.name == "CUME_DIST";
}

void check_call_for_stream(const OverCall& over) {
  if (looks_ahead(over.call)) {
    throw input_error("{} needs the rows that follow, which a stream does not have yet", over.call.name)
        .at(over.call.span)
        .hint(std::string{batch_mode_hint});
  }
  if (!is_positional(over.call) && over.frame.end != 0) {
    throw input_error("on a stream, a frame must end at CURRENT ROW, not with FOLLOWING or PRECEDING")
        .at(over.call.span)
        .hint(std::string{batch_mode_hint});
  }
}

}  // namespace

std::string frame_text(const Frame& frame) {
  const auto edge = [](std::optional<double> offset) {
    return offset ? fmt::format("{}", *offset) : "UNBOUNDED";
  };
  return fmt::format("{} {} TO {}", frame.unit == Frame::Unit::rows ? "ROWS" : "RANGE", edge(frame.start),
                     edge(frame.end));
}

Over::Over(PlanPtr input, Spec spec, Origin origin)
    : Node{{std::move(input)}, std::move(origin)}, spec_{std::move(spec)} {
  const Node& source = *Node::input();
  Columns columns = source.columns();
  for (const OverCall& over : calls())
    columns.push_back({over.call.name + "$" + std::to_string(columns.size()), over.call.type});
  const bool revises = !batch_mode() && time() == TimeAttribute::none;
  for (OutputColumn& column : columns) {
    // The bounds stay for a window Top-N, which this may yet become.
    if (revises && !column.window) column = column.untimed();
  }
  set_output(
      {std::move(columns), revises ? ChangeSet::all() : source.changes(),
       source.updates() ? keys_kept_in_order(source.unique_keys(), partition()) : source.unique_keys()});
}

TimeAttribute Over::time() const {
  return order().empty() ? TimeAttribute::none : input()->column(order().front().column).time;
}

Description Over::describe() const {
  Description description{"Over", input()->columns()};
  description.add("partition", partition());
  describe_order(description, order());
  for (const auto& [call, frame] : calls()) {
    describe_call(description, call);
    if (!is_positional(call)) description.add("frame", frame_text(frame));
  }
  return description;
}

std::vector<int> Over::used_calls(const ColumnUse& used) const {
  return used.slice(input()->width(), static_cast<int>(calls().size())).columns();
}

std::vector<ColumnUse> Over::reads(const ColumnUse& used) const {
  ColumnUse read = used.slice(0, input()->width());
  if (used_calls(used).empty()) return {read};
  read.add(partition());
  add_reads(read, order());
  for (const int call : used_calls(used)) add_reads(read, calls()[call].call);
  return {read};
}

Rewritten Over::rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const {
  const auto& [source, map] = inputs.front();
  const ColumnMap moved = map.followed_by(
      ColumnMap::keeping(used.slice(input()->width(), static_cast<int>(calls().size()))), source->width());
  if (used_calls(used).empty()) return {source, moved};
  Spec spec{map(partition()), remapped(order(), map)};
  for (const int call : used_calls(used))
    spec.calls.push_back({remapped(calls()[call].call, map), calls()[call].frame});
  return {std::make_shared<Over>(source, std::move(spec), origin()), moved};
}

std::optional<int> Over::filter_source(int column) const {
  return std::ranges::count(partition(), column) > 0 ? std::optional{column} : std::nullopt;
}

PlanPtr Over::top_rows(int column, RankRange range, const ExprPtr& quota) const {
  if (column != input()->width() || calls().size() != 1 || calls().front().call.name != "ROW_NUMBER")
    return nullptr;
  Rank::Spec spec{.partition = partition(), .order = order(), .range = range, .emit_rank = true};
  if (quota == nullptr) return std::make_shared<Rank>(input(), std::move(spec), origin());
  if (!quota->deterministic() || std::ranges::count(columns_used(quota), column) > 0) return nullptr;
  ExtraColumns rows{input()};
  spec.quota_column = rows.add(quota);
  const PlanPtr top = std::make_shared<Rank>(rows.plan(), std::move(spec), origin());
  std::vector<int> kept = column_range(0, input()->width());
  kept.push_back(top->width() - 1);
  return pick(top, kept);
}

void Over::check_for_stream() const {
  const auto refusal = [&](std::string message) { return Error{std::move(message)}.at(origin().span); };
  const std::string time_hint = "order by the column that has the WATERMARK, or by a PROCTIME() column";
  if (order().size() != 1 || order().front().descending) {
    throw refusal("on a stream, OVER needs an ORDER BY with one key, ascending")
        .hint(is_positional(calls().front().call)
                  ? "for a Top-N, filter ROW_NUMBER in an outer query, as in WHERE n <= 10"
                  : time_hint);
  }
  std::ranges::for_each(calls(), check_call_for_stream);
  if (time() != TimeAttribute::none) {
    if (input()->updates())
      throw refusal("OVER in order of time needs input that is never updated or deleted");
  } else if (std::ranges::any_of(calls(),
                                 [](const OverCall& over) { return over.frame.start.has_value(); })) {
    throw refusal("on a stream, a bounded frame must be ordered by a time attribute").hint(time_hint);
  }
}

OperatorFactory Over::make_operator(OverSpec spec) const {
  if (batch_mode()) return make_batch_over(std::move(spec));
  check_for_stream();
  switch (time()) {
    case TimeAttribute::event: return make_event_time_over(std::move(spec));
    case TimeAttribute::processing: return make_processing_time_over(std::move(spec));
    default: return make_revising_over(std::move(spec));
  }
}

Stream Over::lower(Lowering& lowering) const {
  for (const auto& [call, frame] : calls()) {
    if (frame.start) call.require_retraction("rows leave its frame");
  }
  OperatorNode task = lowering.expiring(
      make_operator(
          {types_of(input()->columns()), partition(), order(), calls(), lowering.settings().overflow}),
      batch_mode() || time() == TimeAttribute::none ? "every row" : "a frame per partition");
  task.waits_for_watermark = time() == TimeAttribute::event;
  return lowering.add(std::move(task), {Feed::by_key(lowering.input(), partition())})
      .partitioned(partition());
}

}  // namespace weir::plan
