#pragma once

#include <string>
#include <string_view>

#include "core/calendar.hpp"
#include "expressions/time/date_pattern.hpp"
#include "weir/time_zone.hpp"
#include "weir/values.hpp"

namespace weir {

/// Writes times by a pattern. A stream's times lie close together, so it keeps its last result for as long as
/// the fields that the pattern shows stay the same.
class DateFormatter {
public:
  explicit DateFormatter(DatePattern pattern);

  /// `instant` on the clocks of `zone`, which must be the same in every call. Valid until the next call.
  std::string_view format(Timestamp instant, const TimeZone& zone) {
    const Millis offset = zone.offset_at(instant.millis);
    const Millis local = instant.millis + offset;
    if (local < valid_from_ || local >= valid_until_ || offset != offset_) {
      rewrite({local, instant.nanos}, offset, zone);
    }
    return text_;
  }

private:
  void rewrite(Timestamp local, Millis offset, const TimeZone& zone);

  DatePattern pattern_;
  /// How long the finest field of the pattern keeps its value; 0 for less than a millisecond.
  Millis resolution_ = millis_per_day;
  std::string text_;
  Millis valid_from_ = 0;
  Millis valid_until_ = 0;
  Millis offset_ = 0;
};

}  // namespace weir
