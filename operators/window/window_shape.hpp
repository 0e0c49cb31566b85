#pragma once

#include <algorithm>
#include <cstdint>

#include "core/calendar.hpp"

namespace weir {

/// How time is cut into windows. Times here are readings of the wall clock: see `WindowClock`.
struct WindowShape {
  enum class Kind : uint8_t { tumble, hop, cumulate, session };

  Kind kind = Kind::tumble;
  /// The longest window, or the gap that ends a session.
  Millis size = 1;
  /// From one window end to the next: the size, the slide or the step.
  Millis step = 1;
  Millis offset = 0;

  /// The functions below are for the kinds that do not depend on the data.
  bool is_aligned() const { return kind != Kind::session; }
  bool overlaps() const { return kind == Kind::hop || kind == Kind::cumulate; }

  /// The first window end after `time`.
  Millis end_after(Millis time) const { return floor_to(time, offset + size, step) + step; }
  /// The end of the last window that starts by `time`. No window holds a time that is not before this.
  Millis last_end(Millis time) const {
    return floor_to(time, offset, kind == Kind::cumulate ? size : step) + size;
  }
  Millis start_of(Millis end) const {
    return kind == Kind::cumulate ? floor_to(end - 1, offset, size) : end - size;
  }

  /// A stretch in which no window starts or ends, so that all its rows are in the same windows.
  struct Slice {
    Millis start = 0;
    Millis end = 0;
    /// Of its last window.
    Millis last_end = 0;

    bool holds(Millis time) const { return start <= time && time < end; }
    bool in_a_window() const { return last_end >= end; }
  };
  Slice slice_of(Millis time) const {
    const Millis started = floor_to(time, offset, step);
    const Millis ending = end_after(time);
    return {std::max(started, ending - step), std::min(started + step, ending), last_end(time)};
  }

  friend bool operator==(const WindowShape&, const WindowShape&) = default;

private:
  static Millis floor_to(Millis time, Millis origin, Millis unit) {
    return time - floor_mod(time - origin, unit);
  }
};

}  // namespace weir
