#include "core/calendar.hpp"

#include <chrono>

#include "core/decimal.hpp"

namespace weir {
namespace {

std::chrono::year_month_day to_chrono(CivilDate date) {
  return std::chrono::year{date.year} / date.month / date.day;
}

}  // namespace

bool is_valid(CivilDate date) {
  constexpr int last_year = 9999;
  return date.year >= 0 && date.year <= last_year && date.month >= 1 && date.month <= 12 && date.day >= 1 &&
         date.day <= days_in_month(date.year, date.month);
}

int days_in_month(int year, int month) {
  return static_cast<int>(unsigned{(std::chrono::year{year} / month / std::chrono::last).day()});
}

int64_t to_days(CivilDate date) { return std::chrono::sys_days{to_chrono(date)}.time_since_epoch().count(); }

CivilDate to_civil(int64_t days) {
  const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{days}}};
  return {.year = int{date.year()},
          .month = static_cast<int>(unsigned{date.month()}),
          .day = static_cast<int>(unsigned{date.day()})};
}

Timestamp truncate(Timestamp time, int precision) {
  constexpr int millis_digits = 3;
  if (precision == millis_digits) return {time.millis, 0};
  if (precision < millis_digits) {
    const auto step = static_cast<int64_t>(decimal::powers_of_ten[millis_digits - precision]);
    return {time.millis - floor_mod(time.millis, step), 0};
  }
  const auto step = static_cast<int64_t>(decimal::powers_of_ten[Type::max_time_precision - precision]);
  return {time.millis, time.nanos - (time.nanos % step)};
}

}  // namespace weir
