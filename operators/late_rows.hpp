#pragma once

#include "operators/window/window_clock.hpp"
#include "weir/batch.hpp"
#include "weir/task.hpp"

namespace weir {

/// Leaves out, and counts, the rows that arrived after the watermark had reached `deadline(row)`.
/// `watermark` is the one in force before the batch.
template <class Deadline>
Batch without_late_rows(const Batch& batch, Millis watermark, const TaskContext& context, Deadline deadline) {
  WatermarkCursor cursor{batch, watermark};
  Selection in_time = batch.rows().filter([&](RowIndex row) { return deadline(row) > cursor.at(row); });
  if (in_time.size() < batch.size()) context.count_dropped(DropReason::late, batch.size() - in_time.size());
  return batch.select(std::move(in_time));
}

/// Gives a timestamp column's value in a row, as a deadline.
inline auto millis_in(const Column& times) {
  return [view = times.view<Timestamp>()](RowIndex row) { return view[row].millis; };
}

/// Gives the time at which a row's window closes, as a deadline. It refers to `clock`.
inline auto closing_time_in(const Column& window_ends, const WindowClock& clock) {
  return [&clock, window_end = millis_in(window_ends)](RowIndex row) {
    return clock.closing_time(window_end(row));
  };
}

}  // namespace weir
