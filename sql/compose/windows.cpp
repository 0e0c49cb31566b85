// The part of `UntypedStream` that aggregates in windows.
#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/type_name.hpp"
#include "expressions/user/adaptation.hpp"
#include "sql/binder/window_shapes.hpp"
#include "sql/compose/parts.hpp"
#include "sql/planner/nodes/window_aggregate.hpp"
#include "sql/planner/nodes/window_table.hpp"
#include "weir/rows.hpp"

namespace weir::detail {
namespace {

/// As the window table function that takes the same intervals, which checks them.
std::pair<std::string, WindowShape> as_table_function(const Windows& windows) {
  const auto shaped = [](std::string name, std::initializer_list<std::chrono::milliseconds> lengths) {
    std::vector<ExprPtr> intervals;
    for (const std::chrono::milliseconds length : lengths)
      intervals.push_back(literal(constant<int64_t>(Type::interval_millis().not_null(), length.count())));
    const WindowShape shape = binder::window_shape(*binder::find_window_function(name), intervals);
    return std::pair{std::move(name), shape};
  };
  switch (windows.kind) {
    case Windows::Kind::tumbling: return shaped("TUMBLE", {windows.size, windows.offset});
    case Windows::Kind::sliding: return shaped("HOP", {windows.slide, windows.size, windows.offset});
    default: return shaped("SESSION", {windows.size});
  }
}

}  // namespace

UntypedStream UntypedStream::aggregate(const Windows& windows, UserFunction aggregate,
                                       const RowShape& output) const {
  if (!windows.by_clock && !parts_->time) {
    throw Error{"a window needs a stream with event time"}.hint(
        "call with_event_time() on the source, let the query select a column that has a WATERMARK, or use "
        "in_processing_time()");
  }
  const auto [function, shape] = as_table_function(windows);
  aggregate.name = name_of_type(*aggregate.aggregate.accumulator->id);
  const auto user = std::make_shared<const UserFunction>(std::move(aggregate));
  const AggregateCall call{.name = ascii::lower(user->name),
                           .arguments = plan::column_range(0, parts_->width),
                           .type = user->result,
                           .user = user};

  // Bounds of a plain TIMESTAMP are in no time zone, whatever the type of the stream's time.
  const auto timing = windows.by_clock ? plan::TimeAttribute::processing : plan::TimeAttribute::event;
  plan::WindowAggregate::Spec spec{.grouping = {{*parts_->key}, {call}},
                                   .shape = shape,
                                   .time_column = windows.by_clock ? std::nullopt : parts_->time,
                                   .bounds = plan::window_bounds(shape, {"", Type::timestamp(3), timing})};
  if (spec.time_column)
    spec.bounds.back().type = Type{parts_->plan->column(*spec.time_column).type.kind(), 3}.not_null();

  Parts groups{parts_->pipeline, std::make_shared<plan::WindowAggregate>(parts_->plan, std::move(spec),
                                                                         plan::Origin{function})};
  Schema columns = plan::schema_of(groups.plan->columns());
  columns.pop_back();
  if (!windows.by_clock) groups.time = groups.plan->width() - 1;
  return groups.with_rows(adapted_columns(columns, {output.columns}), output.columns);
}

}  // namespace weir::detail
