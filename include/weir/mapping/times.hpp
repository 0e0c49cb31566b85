#pragma once

#include <chrono>
#include <concepts>

#include "weir/mapping/protocol.hpp"

/// The types of `std::chrono`.
namespace weir {

/// TIMESTAMP_LTZ(3), and the type of event time.
using Instant = std::chrono::sys_time<std::chrono::milliseconds>;

/// `sys_time` is TIMESTAMP_LTZ and `local_time` is TIMESTAMP, with the precision of their unit.
template <class Clock, class Unit>
  requires(std::same_as<Clock, std::chrono::system_clock> || std::same_as<Clock, std::chrono::local_t>) &&
          (!std::same_as<Unit, std::chrono::days>)
struct Mapping<std::chrono::time_point<Clock, Unit>>
    : detail::FlatMapping<std::chrono::time_point<Clock, Unit>, Timestamp> {
  static Type type() {
    constexpr auto per_second = Unit::period::den;
    constexpr int precision = per_second == 1 ? 0 : per_second <= 1'000 ? 3 : per_second <= 1'000'000 ? 6 : 9;
    constexpr bool is_local = std::same_as<Clock, std::chrono::local_t>;
    return (is_local ? Type::timestamp(precision) : Type::timestamp_ltz(precision)).not_null();
  }
  static Timestamp store(std::chrono::time_point<Clock, Unit> time) {
    detail::check_days_since_1970(
        std::chrono::duration_cast<std::chrono::days>(time.time_since_epoch()).count());
    const auto millis = std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch());
    return {millis.count(), std::chrono::nanoseconds{time.time_since_epoch() - millis}.count()};
  }
  static std::chrono::time_point<Clock, Unit> load(Timestamp time) {
    // Only nanoseconds run out within the years of SQL.
    constexpr auto most =
        std::chrono::floor<std::chrono::milliseconds>(std::chrono::nanoseconds::max()).count();
    if (Unit::period::den > 1'000'000 && (time.millis >= most || time.millis <= -most))
      detail::throw_out_of_range(time.millis, "the milliseconds that a time point in nanoseconds can count");
    return std::chrono::time_point<Clock, Unit>{
        std::chrono::floor<Unit>(std::chrono::milliseconds{time.millis}) +
        std::chrono::floor<Unit>(std::chrono::nanoseconds{time.nanos})};
  }
};

template <class Clock>
struct Mapping<std::chrono::time_point<Clock, std::chrono::days>>
    : detail::FlatMapping<std::chrono::time_point<Clock, std::chrono::days>, int64_t> {
  using Day = std::chrono::time_point<Clock, std::chrono::days>;

  static Type type() { return Type::date().not_null(); }
  static int64_t store(Day day) {
    detail::check_days_since_1970(day.time_since_epoch().count());
    return day.time_since_epoch().count();
  }
  static Day load(int64_t days) { return Day{std::chrono::days{days}}; }
};

/// An interval of days to seconds.
template <>
struct Mapping<std::chrono::milliseconds> : detail::FlatMapping<std::chrono::milliseconds, int64_t> {
  static Type type() { return Type::interval_millis().not_null(); }
  static int64_t store(std::chrono::milliseconds interval) { return interval.count(); }
  static std::chrono::milliseconds load(int64_t millis) { return std::chrono::milliseconds{millis}; }
};

/// TIME(3).
template <>
struct Mapping<std::chrono::hh_mm_ss<std::chrono::milliseconds>>
    : detail::FlatMapping<std::chrono::hh_mm_ss<std::chrono::milliseconds>, int64_t> {
  using TimeOfDay = std::chrono::hh_mm_ss<std::chrono::milliseconds>;

  static Type type() { return Type::time(3).not_null(); }
  static int64_t store(const TimeOfDay& time) {
    if (time.is_negative() || time.hours() >= std::chrono::days{1})
      detail::throw_out_of_range(time.to_duration().count(), "the milliseconds of a day");
    return time.to_duration().count();
  }
  static TimeOfDay load(int64_t millis) { return TimeOfDay{std::chrono::milliseconds{millis}}; }
};

}  // namespace weir
