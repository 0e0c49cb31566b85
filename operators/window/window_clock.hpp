#pragma once

#include <utility>

#include "weir/time_zone.hpp"
#include "weir/values.hpp"

namespace weir {

/// Windows are cut on the wall clock, so `window_start` and `window_end` are readings of it, while rows
/// with a TIMESTAMP_LTZ, their watermarks and processing time are instants. This converts between the two.
class WindowClock {
public:
  /// For a plain TIMESTAMP, which is a reading already.
  WindowClock() = default;
  explicit WindowClock(TimeZone zone) : zone_{std::move(zone)} {}

  Millis reading(Millis time) const { return zone_.to_local(time); }

  /// The watermark, or processing time, that closes the windows that end at `window_end`.
  Millis closing_time(Millis window_end) const { return zone_.last_instant_until(window_end - 1); }

  /// The latest window end that `watermark` closes. It stays far enough from the start and the end of time
  /// that adding a window's size cannot overflow.
  Millis closed_until(Millis watermark) const;

  /// The `window_time` of the windows that end at `window_end`.
  Millis window_time(Millis window_end) const { return closing_time(window_end); }

private:
  TimeZone zone_;
};

}  // namespace weir
