#include "expressions/time/date_fields.hpp"

#include <algorithm>

#include "core/calendar.hpp"
#include "expressions/time/time_unit.hpp"

namespace weir {
namespace {

constexpr int64_t epoch_year = 1970;
constexpr int64_t last_year = 9999;

/// `month` counts from 1, and may lie outside the year. Nothing if that leaves the years 0 to 9999.
std::optional<int64_t> first_day_of(int64_t year, int64_t month) {
  year += floor_div(month - 1, 12);
  if (year < 0 || year > last_year) return std::nullopt;
  return to_days({static_cast<int>(year), static_cast<int>(floor_mod(month - 1, 12)) + 1, 1});
}

}  // namespace

bool DateFields::in_range(DateField field, int64_t lowest, int64_t highest) const {
  const int64_t value = get(field, lowest);
  return value >= lowest && value <= highest;
}

std::optional<Timestamp> DateFields::resolve_strictly() const {
  const std::optional<int64_t> date = strict_date();
  if (!date || !in_range(DateField::hour, 0, 24) || !in_range(DateField::hour_from_one, 0, 24) ||
      !in_range(DateField::hour_of_half, 0, 11) || !in_range(DateField::clock_hour, 0, 12) ||
      !in_range(DateField::minute, 0, 59) || !in_range(DateField::second, 0, 59) ||
      !in_range(DateField::nano, 0, 999'999'999)) {
    return std::nullopt;
  }
  const Timestamp time = at(*date, hour(true));
  return time <= Timestamp{(*date + 1) * millis_per_day} ? std::optional{time} : std::nullopt;
}

std::optional<Timestamp> DateFields::resolve_leniently() const {
  const std::optional<int64_t> date = lenient_date();
  if (!date) return std::nullopt;
  const Timestamp time = at(*date, hour(false));
  const bool in_calendar =
      date_of(time) >= *first_day_of(0, 1) && date_of(time) < *first_day_of(last_year, 12) + 31;
  return in_calendar ? std::optional{time} : std::nullopt;
}

std::optional<int64_t> DateFields::strict_date() const {
  if (!in_range(DateField::year, 0, last_year) || !in_range(DateField::month, 1, 12) ||
      !in_range(DateField::day, 1, 31)) {
    return std::nullopt;
  }
  const auto year = static_cast<int>(get(DateField::year, epoch_year));
  if (has(DateField::year) && has(DateField::day_of_year) &&
      !(has(DateField::month) && has(DateField::day))) {
    if (!in_range(DateField::day_of_year, 1, day_of_year(to_days({year, 12, 31})))) return std::nullopt;
    return to_days({year, 1, 1}) + get(DateField::day_of_year, 1) - 1;
  }
  const auto month = static_cast<int>(get(DateField::month, 1));
  const int64_t date =
      to_days({year, month, std::min(static_cast<int>(get(DateField::day, 1)), days_in_month(year, month))});
  const bool is_complete = has(DateField::year) && has(DateField::month) && has(DateField::day);
  if (is_complete && has(DateField::iso_weekday) && get(DateField::iso_weekday, 0) != iso_weekday(date))
    return std::nullopt;
  return date;
}

std::optional<int64_t> DateFields::lenient_date() const {
  const int64_t year = get(DateField::week_year, get(DateField::year, epoch_year));
  const bool by_week = has(DateField::week_year) || (has(DateField::week_of_year) && !has(DateField::day));
  const bool by_month = !by_week && !has(DateField::day_of_year);
  const std::optional<int64_t> first = first_day_of(year, by_month ? get(DateField::month, 1) : 1);
  if (!first) return std::nullopt;
  if (!by_week) return *first + get(by_month ? DateField::day : DateField::day_of_year, 1) - 1;
  const int64_t first_sunday = *first - (us_weekday(*first) - 1);
  return first_sunday + (7 * (get(DateField::week_of_year, 1) - 1)) + (get(DateField::iso_weekday, 7) % 7);
}

int64_t DateFields::hour(bool needs_half_day) const {
  if (has(DateField::hour)) return get(DateField::hour, 0);
  if (has(DateField::hour_from_one)) return get(DateField::hour_from_one, 0) % 24;
  if (needs_half_day && !has(DateField::half_day)) return 0;
  const int64_t clock_hour = get(DateField::clock_hour, 0);
  return get(DateField::hour_of_half, clock_hour == 12 ? 0 : clock_hour) +
         (12 * (get(DateField::half_day, 1) - 1));
}

Timestamp DateFields::at(int64_t date, int64_t hour) const {
  const int64_t nanos = get(DateField::fraction, get(DateField::nano, get(DateField::nano_of_day, 0)));
  return {(date * millis_per_day) + (hour * millis_per_hour) +
              (get(DateField::minute, 0) * millis_per_minute) +
              (get(DateField::second, 0) * millis_per_second) +
              get(DateField::milli, get(DateField::milli_of_day, 0)) + (nanos / nanos_per_milli),
          nanos % nanos_per_milli};
}

}  // namespace weir
