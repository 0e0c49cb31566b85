#include "expressions/time/date_formatter.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/calendar.hpp"
#include "core/decimal.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "expressions/time/time_unit.hpp"

namespace weir {
namespace {

using Item = DatePattern::Item;

Millis resolution_of(const Item& item) {
  switch (item.field) {
    case DateField::half_day:
    case DateField::hour:
    case DateField::hour_from_one:
    case DateField::hour_of_half:
    case DateField::clock_hour: return millis_per_hour;
    case DateField::minute: return millis_per_minute;
    case DateField::second: return millis_per_second;
    case DateField::milli_of_day:
    case DateField::milli: return 1;
    case DateField::fraction: return item.count <= 3 ? 1 : 0;
    case DateField::nano_of_day:
    case DateField::nano: return 0;
    default: return millis_per_day;
  }
}

int64_t value_of(const Item& item, Timestamp time, CivilDate civil) {
  const int64_t date = date_of(time);
  const Millis clock = time_of_day(time);
  const int64_t hour = clock / millis_per_hour;
  switch (item.field) {
    case DateField::era: return civil.year > 0 ? 2 : 1;
    case DateField::year: return civil.year > 0 || item.letter == 'u' ? civil.year : 1 - civil.year;
    case DateField::week_year: return us_week(date).year;
    case DateField::quarter: return (civil.month + 2) / 3;
    case DateField::month: return civil.month;
    case DateField::week_of_year: return us_week(date).number;
    case DateField::week_of_month: return (civil.day - us_weekday(date) + 13) / 7;
    case DateField::day_of_year: return day_of_year(date);
    case DateField::day: return civil.day;
    case DateField::weekday_in_month: return (civil.day + 6) / 7;
    case DateField::aligned_weekday: return ((civil.day - 1) % 7) + 1;
    case DateField::iso_weekday: return iso_weekday(date);
    case DateField::us_weekday: return us_weekday(date);
    case DateField::half_day: return (hour / 12) + 1;
    case DateField::hour: return hour;
    case DateField::hour_from_one: return ((hour + 23) % 24) + 1;
    case DateField::hour_of_half: return hour % 12;
    case DateField::clock_hour: return ((hour + 11) % 12) + 1;
    case DateField::minute: return clock / millis_per_minute % 60;
    case DateField::second: return clock / millis_per_second % 60;
    case DateField::milli_of_day: return clock;
    case DateField::nano_of_day: return (clock * nanos_per_milli) + time.nanos;
    case DateField::milli: return clock % millis_per_second;
    case DateField::nano: return nanos_of_second(time);
    default:
      return nanos_of_second(time) /
             static_cast<int64_t>(decimal::powers_of_ten[Type::max_time_precision - item.count]);
  }
}

void append_value(std::string& out, const Item& item, int64_t value) {
  if (!item.names.empty()) {
    out += item.names[value - 1];
    return;
  }
  if (item.count == 2 && (item.field == DateField::year || item.field == DateField::week_year)) value %= 100;
  if (value < 0) out += '-';
  append_padded(out, std::abs(value), item.count);
}

enum class Minutes : uint8_t { if_any, compact, after_colon };

void append_offset(std::string& out, Millis offset, Minutes style) {
  const int64_t minutes = std::abs(offset) / millis_per_minute;
  out += offset < 0 ? '-' : '+';
  append_padded(out, minutes / 60, 2);
  if (style == Minutes::after_colon) out += ':';
  if (style != Minutes::if_any || minutes % 60 != 0) append_padded(out, minutes % 60, 2);
}

void append_offset(std::string& out, const Item& item, Millis offset) {
  if (item.letter == 'X' && offset == 0) {
    out += 'Z';
  } else if (item.letter == 'Z') {
    append_offset(out, offset, Minutes::compact);
  } else if (item.count == 1) {
    append_offset(out, offset, Minutes::if_any);
  } else {
    append_offset(out, offset, item.count % 2 == 0 ? Minutes::compact : Minutes::after_colon);
  }
}

void append_zone(std::string& out, const Item& item, const TimeZone& zone) {
  if (item.letter == 'z' && (!zone.is_fixed() || item.count >= 4)) {
    throw input_error("a date pattern cannot show the name of the time zone {}", zone.name())
        .hint("show its offset, with XXX");
  }
  out += zone.name();
}

}  // namespace

DateFormatter::DateFormatter(DatePattern pattern) : pattern_{std::move(pattern)} {
  for (const Item& item : pattern_.items()) resolution_ = std::min(resolution_, resolution_of(item));
}

void DateFormatter::rewrite(Timestamp local, Millis offset, const TimeZone& zone) {
  const CivilDate civil = to_civil(date_of(local));
  text_.clear();
  for (const Item& item : pattern_.items()) {
    switch (item.field) {
      case DateField::literal: text_ += item.text; break;
      case DateField::optional_start:
      case DateField::optional_end: break;
      case DateField::offset: append_offset(text_, item, offset); break;
      case DateField::zone_name: append_zone(text_, item, zone); break;
      default: append_value(text_, item, value_of(item, local, civil));
    }
  }
  if (resolution_ == 0) return;
  valid_from_ = local.millis - floor_mod(local.millis, resolution_);
  valid_until_ = valid_from_ + resolution_;
  offset_ = offset;
}

}  // namespace weir
