#pragma once

#include <array>
#include <optional>

#include "weir/type.hpp"
#include "weir/values.hpp"

/// A decimal is an `Int128` that holds its value times ten to the scale of its type.
namespace weir::decimal {

inline constexpr auto powers_of_ten = [] {
  std::array<Int128, Type::max_decimal_precision + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

constexpr bool fits(Int128 value, int precision) {
  return value < powers_of_ten[precision] && value > -powers_of_ten[precision];
}

/// The quotient, with halves rounded away from zero. `divisor` must be positive.
Int128 divide_rounded(Int128 value, Int128 divisor);

/// `value` at another scale, with halves rounded away from zero; nothing if it exceeds `precision`.
std::optional<Int128> rescale(Int128 value, int from_scale, int precision, int scale);

/// The nearest double.
double to_double(Int128 value, int scale);

/// Rounds the shortest text that stands for `value`, as Java does; nothing if it exceeds `precision`.
std::optional<Int128> from_double(double value, int precision, int scale);

}  // namespace weir::decimal
