#include <cmath>

#include "core/decimal.hpp"
#include "expressions/casts/coercion.hpp"
#include "expressions/casts/conversion.hpp"
#include "expressions/lift.hpp"
#include "expressions/overflow.hpp"
#include "weir/print.hpp"

namespace weir {
namespace {

/// Makes an error of the NULL that `function` gives on overflow, unless Flink's way is asked for.
ColumnFunction guarded(const Conversion& conversion, ColumnFunction function) {
  if (conversion.overflow == Overflow::flink) {
    function.gives_null = conversion.to.is(TypeKind::decimal);
    return function;
  }
  function.failure = [to = conversion.to](std::span<const Column> inputs, RowIndex row) {
    return overflow_error(value_text(inputs[0], row), to);
  };
  return function;
}

/// As in Java, a double that is too large sticks at the end of INT or BIGINT, and NaN is zero.
template <class Integer>
int64_t saturate(double value) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(value)) return 0;
  if (value >= static_cast<double>(Limits::max())) return Limits::max();
  return value <= static_cast<double>(Limits::min()) ? Limits::min() : static_cast<Integer>(value);
}

ColumnFunction to_integer(const Conversion& conversion) {
  const IntegerRange range{conversion.to, conversion.overflow};
  switch (conversion.from.storage()) {
    case Storage::boolean: return lift([](bool value) { return int64_t{value}; });
    case Storage::int64:
      return guarded(conversion, lift([range](int64_t value) { return range.fit(value); }));
    case Storage::decimal:
      return guarded(conversion, lift([range, one = decimal::powers_of_ten[conversion.from.scale()]](
                                          Int128 value) { return range.fit_wide(value / one); }));
    default:
      return guarded(conversion, lift([range, wide = conversion.to.is(TypeKind::bigint)](double value) {
                       if (range.wraps() && !wide) return range.fit(saturate<int32_t>(value));
                       const bool in_range = value >= -0x1p63 && value < 0x1p63;
                       return range.fit(saturate<int64_t>(value), !in_range);
                     }));
  }
}

template <class Float>
ColumnFunction to_floating(const Type& from) {
  switch (from.storage()) {
    case Storage::boolean: return lift([](bool value) { return value ? 1.0 : 0.0; });
    case Storage::int64: return lift([](int64_t value) -> double { return static_cast<Float>(value); });
    case Storage::decimal:
      return lift([scale = from.scale()](Int128 value) -> double {
        return static_cast<Float>(decimal::to_double(value, scale));
      });
    default: return lift([](double value) -> double { return static_cast<Float>(value); });
  }
}

template <class Exact>
ColumnFunction exact_to_decimal(const Conversion& conversion) {
  const int from_scale = conversion.from.scale();
  const int precision = conversion.to.precision();
  const int scale = conversion.to.scale();
  const int needed_digits = std::is_same_v<Exact, bool> ? 1 : whole_digits(conversion.from);
  if (from_scale <= scale && needed_digits <= whole_digits(conversion.to)) {
    return lift(
        [factor = decimal::powers_of_ten[scale - from_scale]](Exact value) { return value * factor; });
  }
  ColumnFunction rescale =
      lift([=](Exact value) { return decimal::rescale(value, from_scale, precision, scale); });
  // Rounding up may carry into one more digit.
  if (needed_digits >= whole_digits(conversion.to)) return guarded(conversion, std::move(rescale));
  rescale.gives_null = false;
  return rescale;
}

ColumnFunction to_decimal(const Conversion& conversion) {
  switch (conversion.from.storage()) {
    case Storage::boolean: return exact_to_decimal<bool>(conversion);
    case Storage::int64: return exact_to_decimal<int64_t>(conversion);
    case Storage::decimal: return exact_to_decimal<Int128>(conversion);
    default:
      return guarded(conversion,
                     lift([precision = conversion.to.precision(), scale = conversion.to.scale()](
                              double value) { return decimal::from_double(value, precision, scale); }));
  }
}

ColumnFunction to_boolean(const Type& from) {
  switch (from.storage()) {
    case Storage::int64: return lift([](int64_t value) { return value != 0; });
    case Storage::decimal: return lift([](Int128 value) { return value != 0; });
    default: return lift([](double value) { return value != 0; });
  }
}

}  // namespace

ColumnFunction convert_number(const Conversion& conversion) {
  switch (conversion.to.kind()) {
    case TypeKind::boolean: return to_boolean(conversion.from);
    case TypeKind::decimal: return to_decimal(conversion);
    case TypeKind::float32: return to_floating<float>(conversion.from);
    case TypeKind::float64: return to_floating<double>(conversion.from);
    default: return to_integer(conversion);
  }
}

}  // namespace weir
