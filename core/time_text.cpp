#include "core/time_text.hpp"

#include <array>
#include <cstdlib>

#include "core/ascii.hpp"
#include "core/calendar.hpp"
#include "core/decimal.hpp"
#include "core/number_text.hpp"
#include "core/take.hpp"

namespace weir {
namespace {

constexpr int nanos_digits = Type::max_time_precision;

int64_t power_of_ten(int exponent) { return static_cast<int64_t>(decimal::powers_of_ten[exponent]); }

/// Reads fields from the front of a text. After a mismatch it goes on harmlessly, and `finished` is false.
class FieldReader {
public:
  explicit FieldReader(std::string_view text) : rest_{text} {}

  bool finished() const { return matched_ && rest_.empty(); }
  void require(bool condition) { matched_ = matched_ && condition; }

  bool take(char separator) { return take_prefix(rest_, {&separator, 1}); }

  int number(size_t most_digits) {
    int value = 0;
    size_t digits = 0;
    for (; digits < most_digits && digits < rest_.size() && ascii::is_digit(rest_[digits]); ++digits) {
      value = (value * 10) + (rest_[digits] - '0');
    }
    require(digits > 0);
    rest_.remove_prefix(digits);
    return value;
  }

  int64_t days() {
    CivilDate date{};
    date.year = number(4);
    require(take('-'));
    date.month = number(2);
    require(take('-'));
    date.day = number(2);
    require(is_valid(date));
    return to_days(date);
  }

  Timestamp time_of_day() {
    const int hour = number(2);
    require(take(':'));
    const int minute = number(2);
    const bool has_seconds = take(':');
    const int second = has_seconds ? number(2) : 0;
    const int64_t nanos = has_seconds && take('.') ? fraction() : 0;
    require(hour < 24 && minute < 60 && second < 60);
    const Millis whole =
        (hour * millis_per_hour) + (minute * millis_per_minute) + (second * millis_per_second);
    return {whole + (nanos / nanos_per_milli), nanos % nanos_per_milli};
  }

private:
  int64_t fraction() {
    const size_t before = rest_.size();
    const int digits = number(nanos_digits);
    return digits * power_of_ten(nanos_digits - static_cast<int>(before - rest_.size()));
  }

  std::string_view rest_;
  bool matched_ = true;
};

/// Appends each number, which must be below 100, after its separator.
template <size_t Count>
void append_pairs(std::string& out, char separator, const std::array<int64_t, Count>& numbers) {
  std::array<char, 3 * Count> text{};
  for (char* at = text.data(); const int64_t number : numbers) {
    *at++ = separator;
    *at++ = static_cast<char>('0' + (number / 10));
    *at++ = static_cast<char>('0' + (number % 10));
  }
  out.append(text.data(), text.size());
}

void append_clock(std::string& out, Timestamp time, int precision) {
  const Millis millis = time_of_day(time);
  append_padded(out, millis / millis_per_hour, 2);
  append_pairs<2>(out, ':', {millis / millis_per_minute % 60, millis / millis_per_second % 60});
  if (precision == 0) return;
  out += '.';
  append_padded(out, nanos_of_second(time) / power_of_ten(nanos_digits - precision), precision);
}

uint64_t append_sign(std::string& out, int64_t value) {
  out += value < 0 ? '-' : '+';
  return value < 0 ? -static_cast<uint64_t>(value) : value;
}

}  // namespace

std::optional<int64_t> parse_date(std::string_view text) {
  FieldReader reader{text};
  const int64_t days = reader.days();
  return reader.finished() ? std::optional{days} : std::nullopt;
}

std::optional<Millis> parse_time(std::string_view text) {
  FieldReader reader{text};
  const Timestamp time = reader.time_of_day();
  return reader.finished() ? std::optional{time.millis} : std::nullopt;
}

std::optional<Timestamp> parse_timestamp(std::string_view text, int precision) {
  FieldReader reader{text};
  const int64_t days = reader.days();
  Timestamp time = reader.take(' ') || reader.take('T') ? reader.time_of_day() : Timestamp{};
  time.millis += days * millis_per_day;
  return reader.finished() ? std::optional{truncate(time, precision)} : std::nullopt;
}

std::optional<Millis> parse_utc_offset(std::string_view text) {
  if (text == "Z") return 0;
  FieldReader reader{text};
  const bool negative = reader.take('-');
  reader.require(negative || reader.take('+'));
  const int hours = reader.number(2);
  const int minutes = reader.take(':') || !reader.finished() ? reader.number(2) : 0;
  reader.require(hours <= 18 && minutes < 60);
  const Millis offset = (hours * millis_per_hour) + (minutes * millis_per_minute);
  return reader.finished() ? std::optional{negative ? -offset : offset} : std::nullopt;
}

void append_date(std::string& out, int64_t days) {
  const CivilDate date = to_civil(days);
  if (date.year < 0) out += '-';
  append_padded(out, std::abs(date.year), 4);
  append_pairs<2>(out, '-', {date.month, date.day});
}

void append_time(std::string& out, Millis time, int precision) { append_clock(out, {time, 0}, precision); }

void append_timestamp(std::string& out, Timestamp time, int precision, char separator) {
  append_date(out, date_of(time));
  out += separator;
  append_clock(out, time, precision);
}

int fraction_digits(Timestamp time) {
  int64_t nanos = nanos_of_second(time);
  if (nanos == 0) return 0;
  int digits = nanos_digits;
  for (; nanos % 10 == 0; nanos /= 10) --digits;
  return digits;
}

void append_interval_months(std::string& out, int64_t months) {
  const uint64_t magnitude = append_sign(out, months);
  append_padded(out, magnitude / 12, 1);
  out += '-';
  append_padded(out, magnitude % 12, 2);
}

void append_interval_millis(std::string& out, Millis millis) {
  const uint64_t magnitude = append_sign(out, millis);
  append_padded(out, magnitude / millis_per_day, 1);
  out += ' ';
  append_time(out, static_cast<Millis>(magnitude % millis_per_day), 3);
}

}  // namespace weir
