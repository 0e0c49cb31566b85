#pragma once

#include <cstdint>

#include "expressions/column_function.hpp"

/// The loops that compare two columns of one storage. Only decimals may differ, in their scale.
namespace weir {

enum class Relation : uint8_t { equal, not_equal, less, less_or_equal };

ColumnFunction comparator(Relation relation, const Type& left, const Type& right);

/// Whether the one input is among `constants`, which have its storage. It is for scalar types.
ColumnFunction membership_test(std::span<const Column> constants);

}  // namespace weir
