#pragma once

#include "operators/window/window_clock.hpp"
#include "weir/batch.hpp"
#include "weir/task.hpp"

namespace weir {

/// Counts rows of `batch` as late, and keeps them if the job keeps dead letters.
void drop_late(const Batch& batch, std::span<const RowIndex> rows, const TaskContext& context);

/// Selects `in_time`, and drops the other rows as late.
Batch keep_in_time(const Batch& batch, Selection in_time, const TaskContext& context);

/// Drops the rows that arrived after the watermark had reached `deadline(row)`.
/// `watermark` is the one in force before the batch.
template <class Deadline>
Batch without_late_rows(const Batch& batch, Millis watermark, const TaskContext& context, Deadline deadline) {
  WatermarkCursor cursor{batch, watermark};
  Selection in_time = batch.rows().filter([&](RowIndex row) { return deadline(row) > cursor.at(row); });
  return keep_in_time(batch, std::move(in_time), context);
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
