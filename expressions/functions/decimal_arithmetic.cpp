#include "expressions/functions/decimal_arithmetic.hpp"

#include <algorithm>

#include <boost/multiprecision/cpp_int.hpp>

#include "core/decimal.hpp"
#include "core/errors.hpp"
#include "expressions/casts/coercion.hpp"
#include "expressions/lift.hpp"

// Each operation works in 128 bits while its intermediate results fit, and only then in 512.
namespace weir {
namespace {

using Wide = boost::multiprecision::int512_t;
using decimal::powers_of_ten;
constexpr int max_digits = Type::max_decimal_precision;

/// Past 38 digits the fraction gives way, but keeps six digits.
Type capped_type(int whole, int scale) {
  if (whole + scale <= max_digits) return Type::decimal(whole + scale, scale);
  return Type::decimal(max_digits, std::max(max_digits - whole, std::min(scale, 6)));
}

Wide wide_power(int exponent) {
  return boost::multiprecision::pow(Wide{10}, static_cast<unsigned>(exponent));
}
Wide widen(Int128 value, int shift) { return Wide{value} * wide_power(shift); }

std::optional<Int128> rounded_quotient(const Wide& dividend, const Wide& divisor) {
  const Wide magnitude = (2 * abs(dividend) + abs(divisor)) / (2 * abs(divisor));
  if (magnitude >= Wide{powers_of_ten[max_digits]}) return std::nullopt;
  const auto result = static_cast<Int128>(magnitude);
  return (dividend < 0) == (divisor < 0) ? result : -result;
}

/// Multiplies by ten to the `shift`, unless that overflows.
bool try_shift(Int128 value, int shift, Int128& shifted) {
  return shift <= max_digits && !__builtin_mul_overflow(value, powers_of_ten[shift], &shifted);
}

/// How far each operand is shifted to reach the scale of the other.
struct Alignment {
  int scale;
  int left_shift;
  int right_shift;

  Alignment(const Type& left, const Type& right)
      : scale{std::max(left.scale(), right.scale())},
        left_shift{scale - left.scale()},
        right_shift{scale - right.scale()} {}
};

DecimalOperation signed_sum(const Type& left, const Type& right, int sign) {
  const Alignment aligned{left, right};
  const int whole = std::max(whole_digits(left), whole_digits(right)) + 1;
  const Type type = capped_type(whole, aligned.scale);
  if (whole + aligned.scale <= max_digits) {
    return {type, lift([left_factor = powers_of_ten[aligned.left_shift],
                        right_factor = sign * powers_of_ten[aligned.right_shift]](Int128 a, Int128 b) {
              return (a * left_factor) + (b * right_factor);
            })};
  }
  return {type, lift([aligned, sign, scale = type.scale()](Int128 a, Int128 b) {
            Int128 x = 0;
            Int128 y = 0;
            if (try_shift(a, aligned.left_shift, x) && try_shift(sign * b, aligned.right_shift, y) &&
                !__builtin_add_overflow(x, y, &x)) {
              return decimal::rescale(x, aligned.scale, max_digits, scale);
            }
            return rounded_quotient(widen(a, aligned.left_shift) + widen(sign * b, aligned.right_shift),
                                    wide_power(aligned.scale - scale));
          })};
}

}  // namespace

void throw_division_by_zero() {
  throw input_error("division by zero").hint("to get NULL instead, divide by NULLIF(divisor, 0)");
}

DecimalOperation decimal_sum(const Type& left, const Type& right) { return signed_sum(left, right, 1); }
DecimalOperation decimal_difference(const Type& left, const Type& right) {
  return signed_sum(left, right, -1);
}

DecimalOperation decimal_product(const Type& left, const Type& right) {
  const int whole = whole_digits(left) + whole_digits(right) + 1;
  const int exact_scale = left.scale() + right.scale();
  const Type type = capped_type(whole, exact_scale);
  if (whole + exact_scale <= max_digits) return {type, lift([](Int128 a, Int128 b) { return a * b; })};
  return {type, lift([exact_scale, scale = type.scale()](Int128 a, Int128 b) {
            Int128 product = 0;
            if (!__builtin_mul_overflow(a, b, &product))
              return decimal::rescale(product, exact_scale, max_digits, scale);
            return rounded_quotient(Wide{a} * Wide{b}, wide_power(exact_scale - scale));
          })};
}

DecimalOperation decimal_quotient(const Type& left, const Type& right) {
  const int whole = whole_digits(left) + right.scale();
  const Type type = capped_type(whole, std::max(6, left.scale() + right.precision() + 1));
  const int shift = type.scale() - left.scale() + right.scale();
  ColumnFunction function =
      lift([left_shift = std::max(shift, 0), right_shift = std::max(-shift, 0)](Int128 a, Int128 b) {
        if (b == 0) throw_division_by_zero();
        Int128 x = 0;
        Int128 y = 0;
        if (try_shift(b < 0 ? -a : a, left_shift, x) && try_shift(b < 0 ? -b : b, right_shift, y)) {
          const Int128 quotient = decimal::divide_rounded(x, y);
          return decimal::fits(quotient, max_digits) ? std::optional{quotient} : std::nullopt;
        }
        return rounded_quotient(widen(a, left_shift), widen(b, right_shift));
      });
  function.gives_null = type.precision() == max_digits;
  return {type, std::move(function)};
}

DecimalOperation decimal_remainder(const Type& left, const Type& right) {
  const Alignment aligned{left, right};
  const int whole = std::min(whole_digits(left), whole_digits(right));
  return {Type::decimal(whole + aligned.scale, aligned.scale), lift([aligned](Int128 a, Int128 b) {
            if (b == 0) throw_division_by_zero();
            Int128 x = 0;
            Int128 y = 0;
            if (try_shift(a, aligned.left_shift, x) && try_shift(b, aligned.right_shift, y)) return x % y;
            return static_cast<Int128>(widen(a, aligned.left_shift) % widen(b, aligned.right_shift));
          })};
}

}  // namespace weir
