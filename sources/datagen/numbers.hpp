#pragma once

#include <string_view>

#include "sources/datagen/field_rule.hpp"

/// The ranges that random numbers are drawn from.
namespace weir::datagen {

template <class T>
struct Range {
  T least;
  T greatest;
};

inline bool has_range(const Type& type) { return type.is_numeric() || type.is_interval(); }

/// Whether `text` is a finite number that `type` can hold.
bool is_value_of(const Type& type, std::string_view text);

/// Of an integer, an interval or a decimal, in the units that its column counts.
Range<Int128> exact_range(const FieldRule& rule);
Range<double> floating_range(const FieldRule& rule);
bool range_is_empty(const FieldRule& rule);

}  // namespace weir::datagen
