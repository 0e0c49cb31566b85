#pragma once

#include "operators/window/window_store.hpp"

namespace weir {

/// The base of the aligned kinds of window. A row updates one entry, that of its key and its slice, however
/// many windows hold the slice.
class SlicedStore : public WindowStore {
protected:
  using WindowStore::WindowStore;

  /// The rows that some open window holds.
  struct Placed {
    Selection rows;
    /// Those of them whose slice is also in a window that has closed.
    Selection behind;
    /// The end of each row's slice.
    Column slice_ends;
    std::vector<RowIndex> late;
  };
  Placed place(const Arrivals& arrivals) const;

  /// Steps that apply `rows` to the entries with their keys and `suffixes`. Valid until the next call.
  const Steps& locate(KeyedState& table, const Batch& batch, const Selection& rows, const Column& suffixes);

  /// Up to `limit` of the entries whose timers are due by `time`.
  static std::vector<Entry> pop_due(KeyedState& table, Millis time, size_t limit = SIZE_MAX);
  static std::optional<Millis> earliest_timer(const KeyedState& first, const KeyedState& second);

  /// `windows_of`, for windows that all end at `end`.
  ClosedWindows windows_ending(Millis end, std::span<const Entry> entries, std::vector<Column> results) const;

private:
  Keys keys_;
  Steps steps_;
};

}  // namespace weir
