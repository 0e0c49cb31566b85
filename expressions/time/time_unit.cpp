#include "expressions/time/time_unit.hpp"

#include <algorithm>
#include <array>

#include "core/calendar.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

constexpr int64_t nanos_per_day = millis_per_day * nanos_per_milli;
constexpr int64_t nanos_per_week = 7 * nanos_per_day;
constexpr int64_t months_per_century = 1200;

constexpr std::array<TimeUnit, 14> units{{
    {.name = "MILLENNIUM", .months = 12'000},
    {.name = "CENTURY", .months = months_per_century},
    {.name = "DECADE", .months = 120},
    {.name = "YEAR", .months = 12},
    {.name = "QUARTER", .months = 3},
    {.name = "MONTH", .months = 1},
    {.name = "WEEK", .nanos = nanos_per_week},
    {.name = "DAY", .nanos = nanos_per_day},
    {.name = "HOUR", .nanos = millis_per_hour * nanos_per_milli},
    {.name = "MINUTE", .nanos = millis_per_minute * nanos_per_milli},
    {.name = "SECOND", .nanos = millis_per_second * nanos_per_milli},
    {.name = "MILLISECOND", .nanos = nanos_per_milli},
    {.name = "MICROSECOND", .nanos = 1000},
    {.name = "NANOSECOND", .nanos = 1},
}};

/// Months from the start of the year 0.
int64_t month_number(CivilDate date) { return (int64_t{date.year} * 12) + date.month - 1; }

int64_t date_in_month(int64_t month_number, int day) {
  const auto year = static_cast<int>(floor_div(month_number, 12));
  const auto month = static_cast<int>(floor_mod(month_number, 12)) + 1;
  return to_days({year, month, std::min(day, days_in_month(year, month))});
}

int64_t months_between(Timestamp from, Timestamp to) {
  if (to < from) return -months_between(to, from);
  const int64_t months = month_number(to_civil(date_of(to))) - month_number(to_civil(date_of(from)));
  return add_months(from, months) > to ? months - 1 : months;
}

/// The week that holds `anchor` belongs to the year of that day.
Week week_of(int64_t anchor) { return {to_civil(anchor).year, ((day_of_year(anchor) - 1) / 7) + 1}; }

}  // namespace

std::optional<TimeUnit> TimeUnit::named(std::string_view name) {
  const auto* unit = std::ranges::find(units, name, &TimeUnit::name);
  return unit == units.end() ? std::nullopt : std::optional{*unit};
}

Timestamp TimeUnit::floor(Timestamp time) const {
  if (months > 0) {
    const int64_t month = month_number(to_civil(date_of(time)));
    const int64_t origin = months >= months_per_century ? 12 : 0;
    return {date_in_month(month - floor_mod(month - origin, months), 1) * millis_per_day};
  }
  if (nanos < nanos_per_milli) return {time.millis, time.nanos - (time.nanos % nanos)};
  const Millis first_sunday = 3 * millis_per_day;
  return {time.millis - floor_mod(time.millis - first_sunday, nanos / nanos_per_milli)};
}

Timestamp TimeUnit::ceil(Timestamp time) const {
  const Timestamp start = floor(time);
  if (start == time) return time;
  return months > 0 ? add_months(start, months) : add_nanos(start, nanos);
}

Int128 TimeUnit::between(Timestamp from, Timestamp to) const {
  if (months > 0) return months_between(from, to) / months;
  if (from.nanos == to.nanos && nanos >= nanos_per_milli)
    return (to.millis - from.millis) / (nanos / nanos_per_milli);
  return ((Int128{to.millis - from.millis} * nanos_per_milli) + to.nanos - from.nanos) / nanos;
}

void throw_beyond_calendar() { throw input_error("the result lies more than {} years from 1970", max_years); }

Timestamp add_months(Timestamp time, int64_t months) {
  const CivilDate date = to_civil(date_of(time));
  const Int128 month = Int128{month_number(date)} + months;
  if (month > (1970 + max_years) * 12 || month < (1970 - max_years) * 12) throw_beyond_calendar();
  return {(date_in_month(static_cast<int64_t>(month), date.day) * millis_per_day) + time_of_day(time),
          time.nanos};
}

Timestamp add_nanos(Timestamp time, Int128 nanos) {
  nanos += time.nanos;
  const auto rest = static_cast<int64_t>(nanos % nanos_per_milli);
  return {within_calendar(time.millis + (nanos / nanos_per_milli) - (rest < 0 ? 1 : 0)),
          floor_mod(rest, nanos_per_milli)};
}

int iso_weekday(int64_t date) { return static_cast<int>(floor_mod(date + 3, 7)) + 1; }

int us_weekday(int64_t date) { return (iso_weekday(date) % 7) + 1; }

int day_of_year(int64_t date) { return static_cast<int>(date - to_days({to_civil(date).year, 1, 1})) + 1; }

Week iso_week(int64_t date) {
  const int64_t thursday = date - iso_weekday(date) + 4;
  return week_of(thursday);
}

Week us_week(int64_t date) {
  const int64_t saturday = date - us_weekday(date) + 7;
  return week_of(saturday);
}

}  // namespace weir
