#pragma once

#include <optional>
#include <span>

#include "weir/type.hpp"

/// Which types convert to which. Nullability does not count.
namespace weir {

/// Whether CAST allows it.
bool can_cast(const Type& from, const Type& to);

/// Whether `from` passes for `to` with no CAST written, as when a query's column goes into a table's.
bool can_cast_implicitly(const Type& from, const Type& to);

/// The narrowest type that holds values of all `types`, as in UNION, VALUES and CASE. It is nullable if any
/// of them is.
std::optional<Type> common_type(std::span<const Type> types);
std::optional<Type> common_type(const Type& left, const Type& right);

/// The type in which `=` and `<` compare the two, and in which a join hashes them.
std::optional<Type> comparison_type(const Type& left, const Type& right);

/// The DECIMAL type that holds every value of an exact numeric type.
Type as_decimal(const Type& type);
/// How many digits an exact numeric type has before the point.
int whole_digits(const Type& type);

}  // namespace weir
