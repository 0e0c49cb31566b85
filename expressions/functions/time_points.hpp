#pragma once

#include <cstdint>

#include "core/calendar.hpp"
#include "expressions/expr.hpp"
#include "expressions/functions/parameter.hpp"
#include "weir/time_zone.hpp"

/// A function of points in time is written once, for a wall-clock `Timestamp`. Each of these types says how
/// the values of one SQL type become one, and come back.
namespace weir {

namespace param {

inline constexpr Parameter time_point{"date, time or timestamp",
                                      [](const Type& type) { return type.is_datetime(); },
                                      [] { return Type::timestamp(3); }};
inline constexpr Parameter any_timestamp{"timestamp", [](const Type& type) { return type.is_timestamp(); },
                                         [] { return Type::timestamp(3); }};
inline constexpr Parameter interval{"interval", [](const Type& type) { return type.is_interval(); },
                                    Type::interval_millis};

}  // namespace param

struct DatePoint {
  using Value = int64_t;

  static Timestamp to_local(Value days) { return {days * millis_per_day}; }
  static Value from_local(Timestamp time) { return date_of(time); }
};

/// Wraps around at midnight.
struct TimePoint {
  using Value = Millis;

  static Timestamp to_local(Value millis) { return {millis}; }
  static Value from_local(Timestamp time) { return time_of_day(time); }
};

/// A TIMESTAMP, or an instant on the calendar of UTC.
struct TimestampPoint {
  using Value = Timestamp;

  static Timestamp to_local(Value time) { return time; }
  static Value from_local(Timestamp time) { return time; }
};

struct ZonedPoint {
  using Value = Timestamp;
  TimeZone zone;

  Timestamp to_local(Value instant) const { return zone.to_local(instant); }
  Value from_local(Timestamp time) const { return zone.to_instant(time); }
};

/// Calls `resolve` with the point type for `type`.
template <class Resolve>
ExprPtr with_point(const Type& type, Resolve resolve) {
  if (type.is(TypeKind::date)) return resolve(DatePoint{});
  if (type.is(TypeKind::time)) return resolve(TimePoint{});
  return resolve(TimestampPoint{});
}

/// Likewise, but a TIMESTAMP_LTZ is read in `zone`.
template <class Resolve>
ExprPtr with_point(const Type& type, const TimeZone& zone, Resolve resolve) {
  return type.is(TypeKind::timestamp_ltz) ? resolve(ZonedPoint{zone}) : with_point(type, resolve);
}

}  // namespace weir
