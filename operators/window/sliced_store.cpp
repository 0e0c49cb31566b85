#include "operators/window/sliced_store.hpp"

#include "weir/column_builder.hpp"

namespace weir {

SlicedStore::Placed SlicedStore::place(const Arrivals& arrivals) const {
  const Selection& all = arrivals.batch.rows();
  ColumnBuilder slice_ends{Type::bigint().not_null(), all.bound()};
  auto* const ends = slice_ends.values<int64_t>();
  std::vector<RowIndex> behind;
  std::vector<RowIndex> late;
  // Rows that are nearly in order keep going back and forth over one boundary.
  WindowShape::Slice slice;
  WindowShape::Slice other;
  size_t slices_met = 0;
  size_t position = 0;
  Selection rows = all.filter([&](RowIndex row) {
    const Millis reading = arrivals.readings[position];
    const Millis closed = arrivals.closed[position++];
    if (!slice.holds(reading)) {
      ++slices_met;
      std::swap(slice, other);
      if (!slice.holds(reading)) slice = shape().slice_of(reading);
    }
    ends[row] = slice.end;
    if (!slice.in_a_window()) return false;
    if (slice.end > closed) return true;
    if (slice.last_end <= closed) {
      late.push_back(row);
      return false;
    }
    if (shape().end_after(reading) <= closed) behind.push_back(row);
    return true;
  });
  Column column = std::move(slice_ends).finish();
  // Most batches lie within one slice, and their keys are then quicker to tell apart.
  if (slices_met == 1) column = column.constant_of(all[0]);
  return {std::move(rows), Selection{std::move(behind)}, std::move(column), std::move(late)};
}

const Steps& SlicedStore::locate(KeyedState& table, const Batch& batch, const Selection& rows,
                                 const Column& suffixes) {
  keys_.assign(keys_of(batch), rows, suffixes);
  table.find_or_add(keys_, steps_.entries);
  weigh(steps_, batch, rows);
  return steps_;
}

std::vector<Entry> SlicedStore::pop_due(KeyedState& table, Millis time, size_t limit) {
  std::vector<Entry> entries;
  while (entries.size() < limit) {
    const auto due = table.pop_due(time);
    if (!due) break;
    entries.push_back(due->entry);
  }
  return entries;
}

std::optional<Millis> SlicedStore::earliest_timer(const KeyedState& first, const KeyedState& second) {
  const auto one = first.next_timer();
  const auto other = second.next_timer();
  return one && other ? std::min(one, other) : std::max(one, other);
}

ClosedWindows SlicedStore::windows_ending(Millis end, std::span<const Entry> entries,
                                          std::vector<Column> results) const {
  ClosedWindows windows = windows_of(entries, std::move(results));
  windows.starts.assign(entries.size(), shape().start_of(end));
  windows.ends.assign(entries.size(), end);
  return windows;
}

}  // namespace weir
