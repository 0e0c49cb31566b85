#pragma once

#include <cstdint>
#include <vector>

#include "core/settings.hpp"
#include "expressions/aggregates/aggregate_call.hpp"
#include "operators/window/window_clock.hpp"
#include "operators/window/window_shape.hpp"
#include "weir/operator.hpp"

namespace weir {

/// What closes windows: the watermark, the clock, or in batch mode the end of the input.
enum class WindowTiming : uint8_t { event, processing, at_end };

struct WindowSpec {
  WindowShape shape;
  WindowTiming timing = WindowTiming::event;
  /// Not read in processing time. A row in which it is NULL is in no window.
  int time_column = 0;
  WindowClock clock;
};

/// A window table function. Its output is the input's columns, then `window_start`, `window_end` and
/// `window_time`, once for each window that holds the row.
struct WindowTableSpec {
  WindowSpec window;
  std::vector<Type> input;
  Type window_time;
  /// Of sessions, whose input is routed by it. They emit their rows as inserts, when they close.
  std::vector<int> partition;
  bool input_retracts = false;
};

OperatorFactory make_window_table(WindowTableSpec spec);

/// Aggregates by window and `keys`, which the input is routed by. If it updates, it needs its `-U`. The
/// output holds only inserts: the keys, the aggregates, `window_start`, `window_end` and `window_time`.
struct WindowAggregateSpec {
  WindowSpec window;
  /// Whether rows come with their windows. The time column is then `window_end`, the shape is the default
  /// one, and `window_start` must be among the keys.
  bool assigned = false;
  std::vector<Type> input;
  Type window_time;
  std::vector<int> keys;
  std::vector<AggregateCall> aggregates;
  bool input_retracts = false;
  Overflow overflow = Overflow::error;
};

OperatorFactory make_window_aggregate(WindowAggregateSpec spec);

/// Of `window_start` and `window_end`.
inline Type window_bound_type() { return Type::timestamp(3).not_null(); }

}  // namespace weir
