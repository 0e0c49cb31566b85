#pragma once

#include <optional>
#include <vector>

#include "expressions/expr.hpp"
#include "operators/window/window_clock.hpp"
#include "weir/operator.hpp"
#include "weir/time_to_live.hpp"

namespace weir {

enum class JoinKind : uint8_t { inner, left, right, full, semi, anti };

/// Whether the output has the right columns as well as the left.
constexpr bool emits_pairs(JoinKind kind) { return kind != JoinKind::semi && kind != JoinKind::anti; }

/// Whether a row of this input can be in the output without a partner, so that its matches must be counted.
constexpr bool counts_matches(JoinKind kind, Port port) {
  if (kind == JoinKind::inner || kind == JoinKind::full) return kind == JoinKind::full;
  return (kind == JoinKind::right) == (port == Port::right);
}

/// A row can pair with no more rows once the other input's watermark has passed the timestamp in its `column`
/// by more than `wait`. That input must have no late rows.
struct LastChance {
  int column;
  Millis wait;
};

struct JoinInput {
  std::vector<Type> types;
  /// The columns that must equal those of the other input, which have the same types. The input is
  /// routed by them, or to one partition if there are none.
  std::vector<int> key;
  /// Whether it holds retractions. It then needs `-U`, with the whole row.
  bool updating = false;
  /// Of each row, in a regular join.
  std::optional<TimeToLive> time_to_live;
  /// In a regular join, for an input that `is_only_listed`.
  std::optional<LastChance> last_chance;
};

/// What all joins have in common. The output has the left columns, then the right ones; that of a semi
/// or an anti join has only the left ones.
struct JoinSpec {
  JoinKind kind = JoinKind::inner;
  JoinInput left;
  JoinInput right;
  /// The positions in the key at which NULL equals NULL.
  std::vector<int> null_safe_key_parts;
  /// What else a pair must satisfy, over the left columns and then the right ones. May be null.
  ExprPtr condition;

  const JoinInput& input(Port port) const { return port == Port::left ? left : right; }
  /// Whether an input's stored rows only wait for partners: none is looked up again, or shown without one.
  bool is_only_listed(Port port) const {
    return emits_pairs(kind) && !input(port).updating && !counts_matches(kind, port);
  }
};

/// Keeps rows until they are retracted, expire or miss their last chance, and emits each change's effect at
/// once.
OperatorFactory make_regular_join(JoinSpec spec);

/// For inputs that only insert, and end: so does the output.
OperatorFactory make_batch_join(JoinSpec spec);

/// For inputs that only insert, and whose keys hold the end of a window, at `window_end_key_part`. Forgets
/// each window when it closes, and drops its late rows. The output only inserts.
OperatorFactory make_window_join(JoinSpec spec, int window_end_key_part, WindowClock clock);

/// Rows pair up while `least <= left time - right time <= most`.
struct JoinInterval {
  /// The columns with the event times. Unset for processing time, where rows are timed as they arrive.
  struct Columns {
    int left;
    int right;
  };
  std::optional<Columns> event_time;
  Millis least;
  Millis most;
};

/// For inputs that only insert; so does the output. Forgets rows that can pair no more, and holds the
/// watermark back so that both event times stay time attributes.
OperatorFactory make_interval_join(JoinSpec spec, JoinInterval interval);

/// Pairs each left row with the version of its key that the right input had at the row's event time. The
/// kind is inner or left, the key is the right input's primary key, and that input needs no `-U`. The
/// output has the changes of the left input.
OperatorFactory make_temporal_join(JoinSpec spec, int left_time_column, int right_time_column);

}  // namespace weir
