#pragma once

#include <cstdint>
#include <string_view>

#include "weir/type.hpp"

namespace weir {

/// What an overload takes in one position. Every parameter takes a bare NULL.
struct Parameter {
  enum class Count : uint8_t { one, optional, repeated };

  /// As error messages show it.
  std::string_view name;
  bool (*accepts)(const Type& argument);
  /// The type that a bare NULL becomes.
  Type (*usual_type)();
  /// Whether every argument is cast to the usual type.
  bool converts = false;
  Count count = Count::one;
};

namespace param {

template <TypeKind... Kinds>
bool is_one_of(const Type& type) {
  return (type.is(Kinds) || ...);
}

extern const Parameter any;
extern const Parameter boolean;
/// TINYINT to BIGINT.
extern const Parameter integer;
/// An integer or a DECIMAL.
extern const Parameter exact;
extern const Parameter decimal;
/// Any number, in its own type.
extern const Parameter numeric;
/// Any number, cast to DOUBLE.
extern const Parameter real;
extern const Parameter text;
extern const Parameter binary;
extern const Parameter date;
extern const Parameter time;
/// Without a zone.
extern const Parameter timestamp;
extern const Parameter timestamp_ltz;
extern const Parameter interval_months;
extern const Parameter interval_millis;
extern const Parameter array;
extern const Parameter map;

/// May be left out, with all that follow it.
Parameter optional(Parameter parameter);
/// The last parameter, any number of times, or none.
Parameter repeated(Parameter parameter);

}  // namespace param
}  // namespace weir
