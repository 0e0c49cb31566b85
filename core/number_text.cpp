#include "core/number_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include <fast_float/fast_float.h>

#include "core/ascii.hpp"
#include "core/decimal.hpp"
#include "core/take.hpp"

namespace weir {
namespace {

/// The libraries take a minus but no plus.
std::string_view without_plus(std::string_view text) {
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

template <class Float>
std::optional<Float> parse_floating(std::string_view text) {
  text = without_plus(text);
  Float value = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  const bool is_word = ascii::is_letter(text.back());
  if (is_word && !text.ends_with("NaN") && !text.ends_with("Infinity")) return std::nullopt;
  return value;
}

/// Java 17, which Flink runs on, writes a whole number below 2^63 with all the digits that are worth more
/// than a quarter of its last bit, though fewer may read back the same.
template <class Float>
void append_large_whole(std::string& out, Float value) {
  const int noise_bits = std::ilogb(value) - std::numeric_limits<Float>::digits - 1;
  const int noise_digits = std::max(0, static_cast<int>(noise_bits * std::log10(2.0)));
  const Int128 kept =
      decimal::divide_rounded(static_cast<int64_t>(std::abs(value)), decimal::powers_of_ten[noise_digits]);
  const std::string digits = std::to_string(static_cast<int64_t>(kept));
  if (value < 0) out += '-';
  out += digits.front();
  out += '.';
  out.append(digits, 1, std::max<size_t>(digits.find_last_not_of('0'), 1));
  out += 'E';
  append_integer(out, std::ssize(digits) + noise_digits - 1);
}

template <class Float>
void append_floating(std::string& out, Float value) {
  if (!std::isfinite(value)) {
    out += std::isnan(value) ? "NaN" : std::string_view{"-Infinity"}.substr(value < 0 ? 0 : 1);
    return;
  }
  using Limits = std::numeric_limits<Float>;
  if (std::abs(value) >= 2 / Limits::epsilon() && std::abs(value) < 0x1p63)
    return append_large_whole(out, value);
  const bool plain = value == 0 || (std::abs(value) >= static_cast<Float>(1e-3) && std::abs(value) < 1e7);
  std::array<char, 48> buffer{};
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  // One digit would do for the least value of all, but Java finds a second.
  const char* end = std::abs(value) == Limits::denorm_min()
                        ? std::to_chars(buffer.begin(), buffer.end(), value, format, 1).ptr
                        : std::to_chars(buffer.begin(), buffer.end(), value, format).ptr;
  const std::string_view text{buffer.data(), end};
  const std::string_view digits = text.substr(0, text.find('e'));
  out += digits;
  if (digits.find('.') == std::string_view::npos) out += ".0";
  if (plain) return;
  out += 'E';
  append_integer(out, parse_integer(text.substr(digits.size() + 1)).value_or(0));
}

/// A number without its sign: `whole`.`fraction` times ten to the `exponent`.
struct DecimalDigits {
  std::string_view whole;
  std::string_view fraction;
  int64_t exponent = 0;

  int64_t count() const { return std::ssize(whole) + std::ssize(fraction); }
  int at(int64_t index) const {
    return (index < std::ssize(whole) ? whole[index] : fraction[index - std::ssize(whole)]) - '0';
  }
};

std::optional<DecimalDigits> split_digits(std::string_view text) {
  DecimalDigits digits{.whole = take_digits(text)};
  if (take_prefix(text, ".")) digits.fraction = take_digits(text);
  if (digits.count() == 0) return std::nullopt;
  if (text.empty()) return digits;
  const std::optional<int64_t> exponent = parse_integer(text.substr(1));
  if (ascii::to_lower(text.front()) != 'e' || !exponent || !fits_integer(*exponent, TypeKind::integer)) {
    return std::nullopt;
  }
  digits.exponent = *exponent;
  return digits;
}

std::optional<Int128> unscaled_value(const DecimalDigits& digits, int precision, int scale) {
  const int64_t kept = std::ssize(digits.whole) + digits.exponent + scale;
  Int128 value = 0;
  for (int64_t i = 0; i < std::min(kept, digits.count()); ++i) {
    if (!decimal::fits(value, precision - 1)) return std::nullopt;
    value = (value * 10) + digits.at(i);
  }
  if (kept >= 0 && kept < digits.count() && digits.at(kept) >= 5) ++value;
  const auto missing_zeros = static_cast<int>(std::clamp<int64_t>(kept - digits.count(), 0, precision + 1));
  return decimal::rescale(value, 0, precision, missing_zeros);
}

}  // namespace

std::optional<int64_t> parse_integer(std::string_view text) {
  text = without_plus(text);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<double> parse_double(std::string_view text) { return parse_floating<double>(text); }
std::optional<float> parse_float(std::string_view text) { return parse_floating<float>(text); }

ParsedDecimal parse_decimal(std::string_view text, int precision, int scale) {
  const bool negative = text.starts_with('-');
  const std::optional<DecimalDigits> digits =
      split_digits(text.substr(negative || text.starts_with('+') ? 1 : 0));
  if (!digits) return {.status = ParsedDecimal::Status::malformed};
  const std::optional<Int128> value = unscaled_value(*digits, precision, scale);
  if (!value) return {.status = ParsedDecimal::Status::overflow};
  return {.status = ParsedDecimal::Status::ok, .value = negative ? -*value : *value};
}

void append_integer(std::string& out, int64_t value) {
  std::array<char, 20> text{};
  out.append(text.data(), std::to_chars(text.begin(), text.end(), value).ptr - text.data());
}

void append_padded(std::string& out, uint64_t value, int width) {
  if (width == 2 && value < 100) {
    out += static_cast<char>('0' + (value / 10));
    out += static_cast<char>('0' + (value % 10));
    return;
  }
  std::array<char, 20> text{};
  const std::ptrdiff_t size = std::to_chars(text.begin(), text.end(), value).ptr - text.data();
  if (size < width) out.append(width - size, '0');
  out.append(text.data(), size);
}

void append_double(std::string& out, double value) { append_floating(out, value); }
void append_float(std::string& out, float value) { append_floating(out, value); }

void append_decimal(std::string& out, Int128 value, int scale) {
  if (value < 0) out += '-';
  const Int128 magnitude = value < 0 ? -value : value;
  constexpr int low_digits = 19;
  if (decimal::fits(magnitude, low_digits)) {
    append_padded(out, static_cast<uint64_t>(magnitude), scale + 1);
  } else {
    const Int128 split = decimal::powers_of_ten[low_digits];
    append_padded(out, static_cast<uint64_t>(magnitude / split), scale + 1 - low_digits);
    append_padded(out, static_cast<uint64_t>(magnitude % split), low_digits);
  }
  if (scale > 0) out.insert(out.size() - scale, 1, '.');
}

}  // namespace weir
