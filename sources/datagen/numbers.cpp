#include "sources/datagen/numbers.hpp"

#include <cmath>
#include <limits>

#include "core/decimal.hpp"
#include "core/number_text.hpp"

namespace weir::datagen {
namespace {

template <class T, class Value>
Range<Value> limits_of() {
  return {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
}

Range<Int128> exact_limits(const Type& type) {
  constexpr int months_in_longest_interval = 10'000 * 12;
  switch (type.kind()) {
    case TypeKind::tinyint: return limits_of<int8_t, Int128>();
    case TypeKind::smallint: return limits_of<int16_t, Int128>();
    case TypeKind::integer: return limits_of<int32_t, Int128>();
    case TypeKind::interval_months: return {0, months_in_longest_interval};
    case TypeKind::decimal: {
      const Int128 greatest = decimal::powers_of_ten[type.precision()] - 1;
      return {-greatest, greatest};
    }
    default: return limits_of<int64_t, Int128>();
  }
}

std::optional<Int128> parse_exact(const Type& type, std::string_view text) {
  if (type.is(TypeKind::decimal)) {
    const ParsedDecimal parsed = parse_decimal(text, type.precision(), type.scale());
    return parsed.status == ParsedDecimal::Status::ok ? std::optional{parsed.value} : std::nullopt;
  }
  const auto value = parse_integer(text);
  return value && fits_integer(*value, type.kind()) ? value : std::nullopt;
}

std::optional<double> parse_floating(const Type& type, std::string_view text) {
  const auto value =
      type.is(TypeKind::float32) ? std::optional<double>{parse_float(text)} : parse_double(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace

bool is_value_of(const Type& type, std::string_view text) {
  return type.is_floating() ? parse_floating(type, text).has_value() : parse_exact(type, text).has_value();
}

Range<Int128> exact_range(const FieldRule& rule) {
  const auto [least, greatest] = exact_limits(rule.type);
  return {rule.min ? parse_exact(rule.type, *rule.min).value() : least,
          rule.max ? parse_exact(rule.type, *rule.max).value() : greatest};
}

// As in Flink, the default minimum is the least positive number.
Range<double> floating_range(const FieldRule& rule) {
  const auto [least, greatest] =
      rule.type.is(TypeKind::float32) ? limits_of<float, double>() : limits_of<double, double>();
  return {rule.min ? parse_floating(rule.type, *rule.min).value() : least,
          rule.max ? parse_floating(rule.type, *rule.max).value() : greatest};
}

bool range_is_empty(const FieldRule& rule) {
  const auto is_empty = [](const auto& range) { return range.least > range.greatest; };
  return rule.type.is_floating() ? is_empty(floating_range(rule)) : is_empty(exact_range(rule));
}

}  // namespace weir::datagen
