#pragma once

#include <vector>

#include "operators/window/window_spec.hpp"
#include "weir/column_builder.hpp"

namespace weir {

/// Builds the columns `window_start`, `window_end` and `window_time`.
class WindowBounds {
public:
  WindowBounds(const WindowClock& clock, const Type& window_time, RowIndex size)
      : clock_{&clock},
        starts_{window_bound_type(), size},
        ends_{window_bound_type(), size},
        times_{window_time, size} {}

  void set(RowIndex row, Millis start, Millis end) {
    if (end != last_end_) last_time_ = clock_->window_time(last_end_ = end);
    starts_.set<Timestamp>(row, {start});
    ends_.set<Timestamp>(row, {end});
    times_.set<Timestamp>(row, {last_time_});
  }

  void append_to(std::vector<Column>& columns) && {
    for (ColumnBuilder* column : {&starts_, &ends_, &times_}) columns.push_back(std::move(*column).finish());
  }

private:
  const WindowClock* clock_;
  ColumnBuilder starts_;
  ColumnBuilder ends_;
  ColumnBuilder times_;
  Millis last_end_ = start_of_time;
  Millis last_time_ = start_of_time;
};

}  // namespace weir
