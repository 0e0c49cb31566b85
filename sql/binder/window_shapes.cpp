#include "sql/binder/window_shapes.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "sql/planner/expr_tools.hpp"

namespace weir::binder {
namespace {

/// Some 35,000 years, which keeps all arithmetic on window bounds from overflowing.
constexpr Millis longest_interval = Millis{1} << 50U;
/// Each gives a row of output, so more would keep a job busy with one row of input for minutes.
constexpr int64_t most_windows_per_row = 10'000'000;

Millis millis_of(const Expr& interval, std::string_view name) {
  const std::optional<int64_t> value = plan::as_integer(interval);
  if (!value || !interval.type().is(TypeKind::interval_millis)) {
    throw input_error("the {} of a window must be a constant interval of days, hours, minutes or seconds",
                      name)
        .at(interval.span())
        .hint("write it as in INTERVAL '10' MINUTE");
  }
  if (*value > longest_interval || *value < -longest_interval)
    throw input_error("the {} of the window is too long", name).at(interval.span());
  return *value;
}

Millis length_of(const Expr& interval, std::string_view name) {
  const Millis length = millis_of(interval, name);
  if (length <= 0) throw input_error("the {} of a window must be positive", name).at(interval.span());
  return length;
}

}  // namespace

const WindowFunction* find_window_function(std::string_view name) {
  static const std::vector<WindowFunction> functions{
      {"TUMBLE", WindowShape::Kind::tumble, {"SIZE"}},
      {"HOP", WindowShape::Kind::hop, {"SLIDE", "SIZE"}},
      {"CUMULATE", WindowShape::Kind::cumulate, {"STEP", "SIZE"}},
      {"SESSION", WindowShape::Kind::session, {"GAP"}}};
  const auto found = std::ranges::find(functions, name, &WindowFunction::name);
  return found == functions.end() ? nullptr : &*found;
}

WindowShape window_shape(const WindowFunction& function, std::span<const ExprPtr> intervals) {
  const size_t last = function.intervals.size() - 1;
  const WindowShape shape{.kind = function.kind,
                          .size = length_of(*intervals[last], function.intervals[last]),
                          .step = length_of(*intervals[0], function.intervals[0]),
                          .offset = intervals.size() > last + 1 ? millis_of(*intervals.back(), "OFFSET") : 0};
  if (shape.kind == WindowShape::Kind::cumulate && shape.size % shape.step != 0) {
    throw input_error("the SIZE of CUMULATE must be a whole multiple of its STEP")
        .at(intervals[last]->span())
        .hint("the step comes first, then the size");
  }
  if (shape.size > Int128{shape.step} * most_windows_per_row) {
    throw input_error("a row would be in more than {} windows", most_windows_per_row)
        .at(intervals[0]->span())
        .hint(fmt::format("make the {} longer, or the SIZE shorter", function.intervals[0]));
  }
  return shape;
}

void check_window_time(const plan::Node& input, int column, const Span& span) {
  const plan::OutputColumn& time = input.column(column);
  if (!time.type.is_timestamp()) {
    throw input_error("a window needs a timestamp, but `{}` is {}", span.text(),
                      time.type.with_nullable(true).to_string())
        .at(span)
        .hint("use a computed column such as TO_TIMESTAMP_LTZ(millis, 3), with a WATERMARK");
  }
  if (!input.batch_mode() && time.time == plan::TimeAttribute::none) {
    throw input_error("a window on a stream needs a time attribute, and `{}` is a plain timestamp",
                      span.text())
        .at(span)
        .hint(
            "declare a WATERMARK for the column or use PROCTIME(); expressions, GROUP BY and regular joins "
            "make a time attribute plain");
  }
}

}  // namespace weir::binder
