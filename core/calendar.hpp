#pragma once

#include <cstdint>

#include "weir/values.hpp"

/// The proleptic Gregorian calendar. A date is a count of days from 1970-01-01.
namespace weir {

inline constexpr Millis millis_per_second = 1000;
inline constexpr Millis millis_per_minute = 60 * millis_per_second;
inline constexpr Millis millis_per_hour = 60 * millis_per_minute;
inline constexpr Millis millis_per_day = 24 * millis_per_hour;
inline constexpr int64_t nanos_per_milli = 1'000'000;

/// Division that rounds down, so that times before 1970 fall in the right day. `divisor` must be positive.
constexpr int64_t floor_div(int64_t value, int64_t divisor) {
  return (value / divisor) - (value % divisor < 0 ? 1 : 0);
}
constexpr int64_t floor_mod(int64_t value, int64_t divisor) {
  return (value % divisor) + (value % divisor < 0 ? divisor : 0);
}

/// `time + duration`, stopping at the start and the end of time.
constexpr Millis saturating_add(Millis time, Millis duration) {
  Millis sum = 0;
  if (__builtin_add_overflow(time, duration, &sum)) return duration < 0 ? start_of_time : end_of_time;
  return sum;
}

struct CivilDate {
  int year;
  int month;
  int day;
};

bool is_valid(CivilDate date);
int days_in_month(int year, int month);
int64_t to_days(CivilDate date);
CivilDate to_civil(int64_t days);

constexpr int64_t date_of(Timestamp time) { return floor_div(time.millis, millis_per_day); }
constexpr Millis time_of_day(Timestamp time) { return floor_mod(time.millis, millis_per_day); }
constexpr int64_t nanos_of_second(Timestamp time) {
  return (floor_mod(time.millis, millis_per_second) * nanos_per_milli) + time.nanos;
}

/// Cuts the fraction of a second to `precision` digits.
Timestamp truncate(Timestamp time, int precision);

}  // namespace weir
