#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <utility>

#include "weir/mapping/protocol.hpp"

/// Booleans, numbers and enumerations.
namespace weir {

/// DECIMAL(`Precision`, `Scale`).
template <int Precision, int Scale>
struct Decimal {
  static_assert(0 <= Scale && Scale <= Precision && 1 <= Precision &&
                    Precision <= Type::max_decimal_precision,
                "a decimal has 1 to 38 digits, and no more than those after its point");

  /// The value times ten to the scale: 1.50 is `Decimal<10, 2>{150}`.
  Int128 unscaled = 0;

  friend auto operator<=>(const Decimal&, const Decimal&) = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    auto high = static_cast<int64_t>(unscaled >> 64);
    auto low = static_cast<uint64_t>(unscaled);
    archive & high & low;
    if constexpr (Archive::is_loading::value) unscaled = (Int128{high} << 64) | low;
  }
};

namespace detail {

template <class T, class Stored>
struct CastMapping : FlatMapping<T, Stored> {
  static Stored store(T value) { return static_cast<Stored>(value); }
  static T load(Stored value) { return static_cast<T>(value); }
};

}  // namespace detail

template <>
struct Mapping<bool> : detail::CastMapping<bool, bool> {
  static Type type() { return Type::boolean().not_null(); }
};

template <std::floating_point T>
struct Mapping<T> : detail::CastMapping<T, double> {
  static Type type() { return (std::same_as<T, float> ? Type::float32() : Type::float64()).not_null(); }
};

/// The narrowest integer type that holds every value, or else BIGINT.
template <std::integral T>
struct Mapping<T> : detail::FlatMapping<T, int64_t> {
  static Type type() {
    constexpr int bits = std::numeric_limits<T>::digits;
    if (bits < 16) return (bits < 8 ? Type::tinyint() : Type::smallint()).not_null();
    return (bits < 32 ? Type::integer() : Type::bigint()).not_null();
  }
  static int64_t store(T value) {
    if (!std::in_range<int64_t>(value)) detail::throw_out_of_range(value, "BIGINT");
    return static_cast<int64_t>(value);
  }
  static T load(int64_t value) {
    if (std::is_unsigned_v<T> && !std::in_range<T>(value))
      detail::throw_out_of_range(value, "an unsigned integer");
    return static_cast<T>(value);
  }
};

template <class T>
  requires std::is_enum_v<T>
struct Mapping<T> : detail::FlatMapping<T, int64_t> {
  using Number = std::underlying_type_t<T>;

  static Type type() { return Mapping<Number>::type(); }
  static int64_t store(T value) { return Mapping<Number>::store(static_cast<Number>(value)); }
  static T load(int64_t value) { return static_cast<T>(Mapping<Number>::load(value)); }
};

template <int Precision, int Scale>
struct Mapping<Decimal<Precision, Scale>> : detail::FlatMapping<Decimal<Precision, Scale>, Int128> {
  static constexpr Int128 bound = [] {
    Int128 power = 1;
    for (int digit = 0; digit < Precision; ++digit) power *= 10;
    return power;
  }();

  static Type type() { return Type::decimal(Precision, Scale).not_null(); }
  static Int128 store(Decimal<Precision, Scale> value) {
    if (value.unscaled >= bound || value.unscaled <= -bound)
      detail::throw_out_of_range(value.unscaled, "the digits of " + type().with_nullable(true).to_string());
    return value.unscaled;
  }
  static Decimal<Precision, Scale> load(Int128 unscaled) { return {unscaled}; }
};

}  // namespace weir
