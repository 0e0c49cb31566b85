#include "core/decimal.hpp"

#include <charconv>
#include <cmath>
#include <string>

#include "core/number_text.hpp"

namespace weir::decimal {
namespace {

template <class Integer>
Integer rounded_quotient(Integer value, Integer divisor) {
  const Integer quotient = value / divisor;
  const Integer remainder = value < 0 ? -(value % divisor) : value % divisor;
  if (remainder < divisor - remainder) return quotient;
  return value < 0 ? quotient - 1 : quotient + 1;
}

bool is_narrow(Int128 value) { return value == static_cast<int64_t>(value); }

}  // namespace

Int128 divide_rounded(Int128 value, Int128 divisor) {
  if (is_narrow(value) && is_narrow(divisor)) {
    return rounded_quotient(static_cast<int64_t>(value), static_cast<int64_t>(divisor));
  }
  return rounded_quotient(value, divisor);
}

std::optional<Int128> rescale(Int128 value, int from_scale, int precision, int scale) {
  const int shift = scale - from_scale;
  if (std::abs(shift) > Type::max_decimal_precision) {
    return shift < 0 || value == 0 ? std::optional<Int128>{0} : std::nullopt;
  }
  if (shift < 0) {
    value = divide_rounded(value, powers_of_ten[-shift]);
  } else if (__builtin_mul_overflow(value, powers_of_ten[shift], &value)) {
    return std::nullopt;
  }
  return fits(value, precision) ? std::optional{value} : std::nullopt;
}

double to_double(Int128 value, int scale) {
  // Within these bounds both operands are exact, so the quotient is rounded once.
  constexpr int exact_digits = 15;
  if (fits(value, exact_digits) && scale <= exact_digits) {
    return static_cast<double>(static_cast<int64_t>(value)) /
           static_cast<double>(static_cast<int64_t>(powers_of_ten[scale]));
  }
  std::string text;
  append_decimal(text, value, scale);
  return parse_double(text).value_or(0);
}

std::optional<Int128> from_double(double value, int precision, int scale) {
  std::array<char, 32> text{};
  char* end = std::to_chars(text.begin(), text.end(), value).ptr;
  const ParsedDecimal parsed = parse_decimal({text.data(), end}, precision, scale);
  return parsed.status == ParsedDecimal::Status::ok ? std::optional{parsed.value} : std::nullopt;
}

}  // namespace weir::decimal
