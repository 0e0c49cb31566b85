#pragma once

#include "core/settings.hpp"
#include "expressions/column_function.hpp"

/// The loops behind CAST. Each is for a pair of types that `can_cast` allows, and has a `failure` if some
/// values do not convert.
namespace weir {

struct Conversion {
  Type from;
  Type to;
  TimeZone zone;
  Overflow overflow = Overflow::error;

  Conversion between(Type inner_from, Type inner_to) const {
    return {std::move(inner_from), std::move(inner_to), zone, overflow};
  }
  /// The conversion of one child column of a nested type.
  Conversion of_child(size_t index) const {
    return between(from.fields()[index].type, to.fields()[index].type);
  }
};

/// Whether every value stays as it is, so that only the column's type changes.
bool keeps_values(const Conversion& conversion);

ColumnFunction convert(const Conversion& conversion);

/// Among numbers and BOOLEAN.
ColumnFunction convert_number(const Conversion& conversion);
/// Among dates, times and timestamps.
ColumnFunction convert_datetime(const Conversion& conversion);
/// From text to a number, a BOOLEAN, a date or a time.
ColumnFunction convert_from_text(const Conversion& conversion);
/// To text or bytes.
ColumnFunction convert_to_string(const Conversion& conversion);
/// Among arrays, maps or rows.
ColumnFunction convert_nested(const Conversion& conversion);

/// The failure of a value that is not one of the new type.
ColumnFunction::Failure conversion_failure(const Conversion& conversion);

}  // namespace weir
