#include "sql/planner/nodes/window_table.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "sql/planner/lowering.hpp"

namespace weir::plan {
namespace {

constexpr std::string_view session_name = "SESSION";

std::string definition_of(const WindowShape& shape) {
  const std::string offset = shape.offset != 0 ? fmt::format(", offset {} ms", shape.offset) : "";
  switch (shape.kind) {
    case WindowShape::Kind::tumble: return fmt::format("TUMBLE({} ms{})", shape.size, offset);
    case WindowShape::Kind::hop: return fmt::format("HOP({} ms, {} ms{})", shape.step, shape.size, offset);
    case WindowShape::Kind::cumulate:
      return fmt::format("CUMULATE({} ms, {} ms{})", shape.step, shape.size, offset);
    default: return fmt::format("{}({} ms)", session_name, shape.size);
  }
}

}  // namespace

bool are_sessions(const Windowing& windowing) { return windowing.definition.starts_with(session_name); }

Columns window_bounds(const WindowShape& shape, const OutputColumn& time) {
  const Windowing windowing{definition_of(shape), time.time, time.type.is(TypeKind::timestamp_ltz)};
  const Type time_type = Type{time.type.kind(), 3}.not_null();
  return {{"window_start", window_bound_type(), TimeAttribute::none,
           WindowBound{WindowBound::Kind::start, windowing}},
          {"window_end", window_bound_type(), TimeAttribute::none,
           WindowBound{WindowBound::Kind::end, windowing}},
          {"window_time", time_type, time.time, WindowBound{WindowBound::Kind::time, windowing}}};
}

void check_still_timed(const Node& node, int time_column) {
  if (node.batch_mode() || node.input()->column(time_column).time != TimeAttribute::none) return;
  throw input_error("a window on a stream needs a time attribute, which a Top-N does not keep")
      .at(node.origin().span);
}

WindowSpec window_spec(const WindowShape& shape, const Windowing& windowing, int time_column,
                       const Lowering& lowering) {
  const WindowTiming timing = windowing.time == TimeAttribute::event        ? WindowTiming::event
                              : windowing.time == TimeAttribute::processing ? WindowTiming::processing
                                                                            : WindowTiming::at_end;
  return {shape, timing, time_column, lowering.clock_of(windowing)};
}

WindowTable::WindowTable(PlanPtr input, Spec spec, Origin origin)
    : Node{{std::move(input)}, std::move(origin)}, spec_{std::move(spec)} {
  const Node& source = *Node::input();
  Columns columns = source.columns();
  for (OutputColumn& column : columns) {
    column.window.reset();
    // A session holds its rows back until the watermark has passed them.
    if (spec_.partition) column.time = TimeAttribute::none;
  }
  std::ranges::move(window_bounds(spec_.shape, source.column(spec_.time_column)),
                    std::back_inserter(columns));
  set_output({std::move(columns), spec_.shape.is_aligned() ? source.changes() : ChangeSet::inserts(), {}});
}

Description WindowTable::describe() const {
  return Description{"WindowTable", input()->columns()}
      .add("window", definition_of(spec_.shape))
      .add("time", std::span{&spec_.time_column, 1})
      .add("partition", partition());
}

std::vector<ColumnUse> WindowTable::reads(const ColumnUse& used) const {
  ColumnUse read = used.slice(0, input()->width());
  read.add(spec_.time_column);
  read.add(partition());
  return {read};
}

Rewritten WindowTable::rebuilt(std::span<const Rewritten> inputs, const ColumnUse& /*used*/) const {
  const auto& [source, map] = inputs.front();
  Spec spec{spec_.shape, map(spec_.time_column)};
  if (spec_.partition) spec.partition = map(*spec_.partition);
  return {std::make_shared<WindowTable>(source, std::move(spec), origin()),
          map.followed_by(ColumnMap::identity(3), source->width())};
}

std::optional<int> WindowTable::filter_source(int column) const {
  const bool passes =
      spec_.shape.is_aligned() ? column < input()->width() : std::ranges::count(partition(), column) > 0;
  return passes ? std::optional{column} : std::nullopt;
}

Stream WindowTable::lower(Lowering& lowering) const {
  check_still_timed(*this, spec_.time_column);
  const OutputColumn& time = columns().back();
  const WindowSpec window = window_spec(spec_.shape, time.window->windowing, spec_.time_column, lowering);
  OperatorNode task{
      make_window_table({window, types_of(input()->columns()), time.type, partition(), input()->updates()})};
  if (spec_.shape.is_aligned())
    return lowering.add(std::move(task), {Feed::forward(lowering.input())})
        .partitioned(lowering.input().partitioned_by);
  if (!spec_.partition)
    throw input_error("the bounds of a session cannot be aggregated with it").at(origin().span);
  lowering.keeps("the rows of open sessions", Retention::Bound::time);
  task.waits_for_watermark = window.timing == WindowTiming::event;
  return lowering.add(std::move(task), {Feed::by_key(lowering.input(), partition())})
      .partitioned(partition());
}

}  // namespace weir::plan
