#include "formats/text/spelling.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/ascii.hpp"
#include "core/calendar.hpp"
#include "core/number_text.hpp"
#include "core/time_text.hpp"

namespace weir {
namespace {

/// Three runs of digits with the same separator between them, and what follows.
struct DateParts {
  std::array<std::string_view, 3> numbers;
  std::string_view rest;

  bool year_is_last() const { return numbers[0].size() <= 2 && numbers[2].size() == 4; }
};

std::optional<DateParts> split_date(std::string_view text) {
  const size_t first = text.find_first_of("-/.");
  if (first == std::string_view::npos) return std::nullopt;
  const size_t second = text.find(text[first], first + 1);
  if (second == std::string_view::npos) return std::nullopt;
  const size_t end = std::min(text.find_first_not_of("0123456789", second + 1), text.size());
  return DateParts{.numbers = {text.substr(0, first), text.substr(first + 1, second - first - 1),
                               text.substr(second + 1, end - second - 1)},
                   .rest = text.substr(end)};
}

std::optional<Timestamp> read_local(std::string_view text, int precision, DateOrder order) {
  if (text.size() > 4 && text[4] == '-' && text[2] != '-') return parse_timestamp(text, precision);
  std::optional<DateParts> parts = split_date(text);
  if (!parts) return std::nullopt;
  auto& [year, month, day] = parts->numbers;
  if (parts->year_is_last() && order != DateOrder::year_first) {
    std::swap(year, day);
    if (order == DateOrder::month_first) std::swap(month, day);
  }
  if (year.size() != 4) return std::nullopt;
  return parse_timestamp(fmt::format("{}-{}-{}{}", year, month, day, parts->rest), precision);
}

std::optional<Timestamp> read_instant(std::string_view text, int precision, DateOrder order) {
  const size_t zone = text.find_first_of("Z+-", text.find(':'));
  if (zone == std::string_view::npos) return std::nullopt;
  const std::optional<Millis> offset = parse_utc_offset(text.substr(zone));
  const std::optional<Timestamp> local = read_local(ascii::trim(text.substr(0, zone)), precision, order);
  if (!offset || !local) return std::nullopt;
  return Timestamp{local->millis - *offset, local->nanos};
}

std::string time_hint(std::string_view text, const Type& type, DateOrder order) {
  const std::optional<DateParts> parts = split_date(text);
  if (parts && parts->year_is_last() && order == DateOrder::year_first) {
    return "the day or the month may come first: write the year first or, in CSV, set 'csv.date-format' to "
           "'dd/MM/yyyy' or 'MM/dd/yyyy'";
  }
  if (type.is(TypeKind::timestamp) && read_instant(text, 0, order)) {
    return "a time with `Z` or an offset needs a TIMESTAMP_LTZ column";
  }
  if (type.is(TypeKind::timestamp_ltz) && read_local(text, 0, order)) {
    return "a time without `Z` or an offset needs a TIMESTAMP column";
  }
  return type.is(TypeKind::date) ? "dates look like 2025-03-14" : "times look like 2025-03-14 18:30:00";
}

}  // namespace

std::optional<bool> read_boolean(std::string_view text) {
  const auto is = [word = ascii::trim(text)](std::string_view other) {
    return ascii::equal_ignoring_case(word, other);
  };
  if (is("true")) return true;
  // Flink reads every other word as FALSE, which is right only for these.
  if (is("false") || is("f") || is("no") || is("n") || is("0")) return false;
  return std::nullopt;
}

std::optional<int64_t> read_integer(std::string_view text, const Spelling& spelling) {
  text = ascii::trim(text);
  const size_t point = text.find(spelling.decimal_comma ? ',' : '.');
  const std::string_view fraction = point == std::string_view::npos ? "" : text.substr(point + 1);
  // Three zeros may be a group of thousands.
  if (fraction.size() == 3 || fraction.find_first_not_of('0') != std::string_view::npos) return std::nullopt;
  return parse_integer(text.substr(0, point));
}

std::string_view plain_number(std::string_view text, const Spelling& spelling, std::string& scratch) {
  text = ascii::trim(text);
  if (!spelling.decimal_comma) return text;
  if (text.find('.') != std::string_view::npos) return {};
  scratch = text;
  std::ranges::replace(scratch, ',', '.');
  return scratch;
}

std::optional<int64_t> read_date(std::string_view text, const Spelling& spelling) {
  const auto time = read_local(ascii::trim(text), Type::max_time_precision, spelling.date_order);
  if (!time || time_of_day(*time) != 0 || time->nanos != 0) return std::nullopt;
  return date_of(*time);
}

std::optional<Millis> read_time(std::string_view text, int precision) {
  const std::optional<Millis> time = parse_time(ascii::trim(text));
  if (!time) return std::nullopt;
  return truncate({*time, 0}, precision).millis;
}

std::optional<Timestamp> read_timestamp(std::string_view text, const Type& type, const Spelling& spelling) {
  const auto read = type.is(TypeKind::timestamp_ltz) ? read_instant : read_local;
  return read(ascii::trim(text), type.precision(), spelling.date_order);
}

std::string spelling_hint(std::string_view text, const Type& type, const Spelling& spelling) {
  if (type.is(TypeKind::boolean)) return "write true or false, or read the column as a STRING";
  if (type.is_binary()) return "bytes are written in base64";
  if (type.is(TypeKind::date) || type.is_timestamp()) {
    return time_hint(ascii::trim(text), type, spelling.date_order);
  }
  if (type.is_numeric() && text.find(spelling.decimal_comma ? '.' : ',') != std::string_view::npos) {
    return spelling.decimal_comma
               ? "this file has decimal commas, so the point may separate thousands: remove it or, if points "
                 "are "
                 "the decimal ones, set 'csv.decimal-separator' = '.'"
               : "write numbers without thousands separators; for decimal commas in CSV, set "
                 "'csv.decimal-separator' = ','";
  }
  return "";
}

}  // namespace weir
