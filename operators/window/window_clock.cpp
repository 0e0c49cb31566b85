#include "operators/window/window_clock.hpp"

#include "core/calendar.hpp"

namespace weir {

Millis WindowClock::closed_until(Millis watermark) const {
  constexpr Millis far = Millis{1} << 62U;
  if (watermark <= -far) return -far;
  if (watermark >= far) return far;

  Millis open = reading(watermark + 1);
  if (closing_time(open) <= watermark) return open;
  // The clock will be set back and show these readings again, so find where the repeated stretch begins.
  Millis closed = open - (2 * millis_per_day);
  while (open - closed > 1) {
    const Millis middle = closed + ((open - closed) / 2);
    (closing_time(middle) <= watermark ? closed : open) = middle;
  }
  return closed;
}

}  // namespace weir
