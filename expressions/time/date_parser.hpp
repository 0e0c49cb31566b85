#pragma once

#include <optional>
#include <string_view>

#include "expressions/time/date_pattern.hpp"
#include "weir/time_zone.hpp"
#include "weir/values.hpp"

namespace weir {

struct ParsedTime {
  Timestamp local;
  /// From UTC, if the text says so.
  std::optional<Millis> offset;

  /// As `SimpleDateFormat` has it: the text's own offset wins, and a repeated reading is its later instant.
  Millis instant_in(const TimeZone& zone) const;
};

/// Reads times by a pattern.
class DateParser {
public:
  /// In the simple dialect, a year of two digits lies from 80 years before `now` to 20 after.
  explicit DateParser(DatePattern pattern, Millis now = 0);

  /// Nothing if the text does not suit the pattern.
  std::optional<ParsedTime> parse(std::string_view text) const;

private:
  DatePattern pattern_;
  int first_short_year_;
};

}  // namespace weir
