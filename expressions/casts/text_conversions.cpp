#include <algorithm>
#include <array>

#include "core/ascii.hpp"
#include "core/calendar.hpp"
#include "core/number_text.hpp"
#include "core/time_text.hpp"
#include "expressions/casts/conversion.hpp"
#include "expressions/lift.hpp"

// What CAST reads is what Flink's does, which is more than the formats' parsers take in some ways and less in
// others.
namespace weir {
namespace {

std::optional<bool> read_boolean(std::string_view text) {
  using Words = std::array<std::string_view, 5>;
  const auto is_text = [&](std::string_view word) { return ascii::equal_ignoring_case(text, word); };
  if (std::ranges::any_of(Words{"true", "t", "yes", "y", "1"}, is_text)) return true;
  if (std::ranges::any_of(Words{"false", "f", "no", "n", "0"}, is_text)) return false;
  return std::nullopt;
}

/// A fraction is cut off.
std::optional<int64_t> read_integer(std::string_view text) {
  text = ascii::trim(text);
  const size_t point = text.find('.');
  if (point == std::string_view::npos) return parse_integer(text);
  if (!std::ranges::all_of(text.substr(point + 1), ascii::is_digit)) return std::nullopt;
  const std::string_view whole = text.substr(0, point);
  return whole.empty() || whole == "-" || whole == "+" ? 0 : parse_integer(whole);
}

/// Java's suffixes `d` and `f` may follow the digits.
std::string_view floating_digits(std::string_view text) {
  text = ascii::trim(text);
  const bool has_suffix = text.size() > 1 && !ascii::is_letter(text[text.size() - 2]) &&
                          std::string_view{"dDfF"}.find(text.back()) != std::string_view::npos;
  return text.substr(0, text.size() - (has_suffix ? 1 : 0));
}

/// A missing month or day is the first, and a time after a space is ignored.
std::optional<int64_t> read_date(std::string_view text) {
  text = ascii::trim(text);
  text = text.substr(0, text.find(' '));
  switch (std::ranges::count(text, '-')) {
    case 0: return parse_date(std::string{text} + "-1-1");
    case 1: return parse_date(std::string{text} + "-1");
    default: return parse_date(text);
  }
}

std::optional<Millis> read_time(std::string_view text, int precision) {
  text = ascii::trim(text);
  const auto time =
      text.find(':') == std::string_view::npos ? parse_time(std::string{text} + ":0") : parse_time(text);
  if (!time) return std::nullopt;
  return truncate({*time, 0}, precision).millis;
}

/// A time follows a space, and has its seconds.
std::optional<Timestamp> read_timestamp(std::string_view text, int precision) {
  if (text.find('T') != std::string_view::npos || std::ranges::count(text, ':') == 1) return std::nullopt;
  return parse_timestamp(text, precision);
}

ColumnFunction reader_of(const Type& type, const TimeZone& session_zone) {
  const int precision = type.precision();
  switch (type.kind()) {
    case TypeKind::boolean: return lift(read_boolean);
    case TypeKind::float32:
      return lift(
          [](std::string_view text) -> std::optional<double> { return parse_float(floating_digits(text)); });
    case TypeKind::float64:
      return lift([](std::string_view text) { return parse_double(floating_digits(text)); });
    case TypeKind::decimal:
      return lift([precision, scale = type.scale()](std::string_view text) {
        const ParsedDecimal parsed = parse_decimal(ascii::trim(text), precision, scale);
        return parsed.status == ParsedDecimal::Status::ok ? std::optional{parsed.value} : std::nullopt;
      });
    case TypeKind::date: return lift(read_date);
    case TypeKind::time:
      return lift([precision](std::string_view text) { return read_time(text, precision); });
    case TypeKind::timestamp:
    case TypeKind::timestamp_ltz:
      return lift([precision,
                   zone = type.is(TypeKind::timestamp) ? TimeZone{} : session_zone](std::string_view text) {
        const auto local = read_timestamp(text, precision);
        return local ? std::optional{zone.to_instant(*local)} : std::nullopt;
      });
    default:
      return lift([kind = type.kind()](std::string_view text) {
        const auto value = read_integer(text);
        return value && fits_integer(*value, kind) ? value : std::nullopt;
      });
  }
}

}  // namespace

ColumnFunction convert_from_text(const Conversion& conversion) {
  ColumnFunction function = reader_of(conversion.to, conversion.zone);
  function.failure = conversion_failure(conversion);
  return function;
}

}  // namespace weir
