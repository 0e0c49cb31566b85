#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/calendar.hpp"
#include "core/calendar_range.hpp"
#include "weir/values.hpp"

/// Calendar arithmetic by the units that SQL names. Dates are days from 1970.
namespace weir {

/// A length of time: so many months, or else so many nanoseconds.
struct TimeUnit {
  std::string_view name;
  int64_t months = 0;
  int64_t nanos = 0;

  /// Nothing if `name`, in upper case, is no length of time.
  static std::optional<TimeUnit> named(std::string_view name);

  /// Weeks start on Sunday, and centuries with their year 1.
  Timestamp floor(Timestamp time) const;
  Timestamp ceil(Timestamp time) const;
  /// The whole units from one time to another, cut toward zero.
  Int128 between(Timestamp from, Timestamp to) const;
};

[[noreturn]] void throw_beyond_calendar();

inline Millis within_calendar(Int128 millis) {
  if (millis > max_millis || millis < -max_millis) throw_beyond_calendar();
  return static_cast<Millis>(millis);
}

/// These throw if the result is beyond the calendar. A day past the end of its month becomes the last.
Timestamp add_months(Timestamp time, int64_t months);
inline Timestamp add_millis(Timestamp time, Millis millis) {
  return {within_calendar(Int128{time.millis} + millis), time.nanos};
}
Timestamp add_nanos(Timestamp time, Int128 nanos);

/// From 1 for Monday to 7 for Sunday.
int iso_weekday(int64_t date);
/// From 1 for Sunday to 7 for Saturday.
int us_weekday(int64_t date);
int day_of_year(int64_t date);

struct Week {
  int year;
  int number;
};

/// Weeks from Monday, the first of which holds January 4.
Week iso_week(int64_t date);
/// Weeks from Sunday, the first of which holds January 1.
Week us_week(int64_t date);

}  // namespace weir
