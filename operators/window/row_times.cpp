#include "operators/window/row_times.hpp"

#include "expressions/kernel.hpp"

namespace weir {

Batch read_times(const Batch& batch, const WindowSpec& window, Millis now, std::vector<Millis>& readings) {
  if (window.timing == WindowTiming::processing) {
    readings.assign(batch.size(), window.clock.reading(now));
    return batch;
  }
  const Column& column = batch.column(window.time_column);
  Batch timed = batch.select(rows_with_value(column, batch.rows()));
  const auto times = column.view<Timestamp>();
  readings.resize(timed.size());
  Millis* reading = readings.data();
  for (const RowIndex row : timed.rows()) *reading++ = window.clock.reading(times[row].millis);
  return timed;
}

}  // namespace weir
