#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "core/settings.hpp"
#include "operators/window/window_clock.hpp"
#include "state/sort_column.hpp"
#include "weir/operator.hpp"

namespace weir {

/// Keeps the rows whose ROW_NUMBER lies from `first` to `last`. With `last` = 1 this is deduplication.
///
/// It also serves as ORDER BY with LIMIT (no key); as LIMIT on updating input (no order either); and to
/// find each key's latest row that is not retracted, for a sink with another key (`newest_first`).
struct RankSpec {
  struct AfterEachRow {};
  /// For input that ends. Only inserts, in the order of rank.
  struct AtEnd {};
  /// For input that only inserts. Only inserts; frees the window, and drops its late rows.
  struct AtWindowClose {
    /// One of the key's columns.
    int window_end_column;
    WindowClock clock;
  };
  /// Windows in processing time, whose bounds are among the key's columns.
  struct PassingWindows {
    /// How long a row may take from the step that gave it its window, beyond other rows. Later ones are
    /// dropped.
    static constexpr Millis longest_lag = 60'000;

    int start_column;
    int end_column;
    WindowClock clock;
  };

  std::vector<Type> types;
  /// The input is routed by these columns, or to one partition if there are none.
  std::vector<int> key;
  /// Empty for processing time.
  std::vector<SortColumn> order;
  /// Of rows that tie, whether the one that came last ranks first.
  bool newest_first = false;
  int64_t first = 1;
  int64_t last = 1;
  /// An integer that lowers `last` for a partition. As in Flink, the row that starts the partition decides.
  std::optional<int> quota_column;
  /// Adds the rank as a last column, a BIGINT.
  bool emit_rank = false;
  /// Whether the input holds retractions. It then needs `-U`, with the whole row.
  bool updating_input = false;
  /// Whether each of those is the `-U` of an update that ranks no worse. A row behind the lead can then come
  /// back only by an update, and need not be kept. Not with `newest_first`.
  bool only_moves_up = false;
  bool emit_update_before = true;
  std::variant<AfterEachRow, MiniBatch, AtEnd, AtWindowClose> emission;
  /// If set, a partition is freed once rows come whose window began well after its own has ended.
  std::optional<PassingWindows> passing_windows;

  /// Whether a row that takes another's rank is an update of it. If not, the output has only `+I` and `-D`.
  bool updates_by_rank() const { return emit_rank || first > 1 || last == 1; }
};

OperatorFactory make_rank(RankSpec spec);

/// Passes the first row of each key on, unchanged and at once, for input that only inserts. For the first
/// row by event time, put `make_time_sort` before it.
OperatorFactory make_first_row(std::vector<int> key, bool emit_rank = false);

/// Turns changes by key, which may be repeated or lack `-U`, into a changelog with exact retractions.
/// The input is routed by the key.
OperatorFactory make_normalize(std::vector<Type> types, std::vector<int> key, bool emit_update_before);

}  // namespace weir
