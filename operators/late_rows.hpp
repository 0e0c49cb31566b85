#pragma once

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

}  // namespace weir
