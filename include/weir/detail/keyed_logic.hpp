#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "weir/batch.hpp"
#include "weir/detail/state_type.hpp"

namespace weir {

enum class TimeDomain : uint8_t {
  /// The timer fires when the watermark reaches it.
  event,
  /// It fires when the clock does.
  processing,
};

namespace detail {

/// Where an operator stands among the rows of a batch, or among timers that are due together. It is what the
/// engine shows to a `KeyedLogic`, which moves `position` towards `end`.
class KeyCursor {
public:
  virtual ~KeyCursor() = default;

  /// The column, and the row in it, that hold the key at `position`.
  virtual std::pair<const Column*, RowIndex> key() = 0;
  virtual Millis event_time() const = 0;
  virtual Millis watermark() const = 0;
  virtual Millis now() const = 0;
  /// May bring `end` closer, so that the timer fires in its turn.
  virtual void set_timer(Millis time, TimeDomain domain) = 0;
  virtual void cancel_timer(Millis time, TimeDomain domain) = 0;

  size_t position = 0;
  size_t end = 0;
  /// For each position, where the address of the key's state is kept. That is null if it has none.
  std::span<void** const> states;
  /// The position that each row of output came from, since the engine last looked.
  std::vector<RowIndex> origins;
};

/// One partition of a user's operator. A call returns early once `max_rows` of output are waiting.
class KeyedLogic {
public:
  virtual ~KeyedLogic() = default;

  virtual void on_rows(const Batch& batch, RowIndex max_rows) = 0;
  virtual void on_timers(Millis time, TimeDomain domain, RowIndex max_rows) = 0;
  virtual Batch take_output() = 0;
};

struct KeyedLogicType {
  const StateType* state;
  bool takes_updates;
  bool has_timers;
  /// The cursor outlives the result.
  std::function<std::unique_ptr<KeyedLogic>(KeyCursor&)> make;
};

}  // namespace detail
}  // namespace weir
