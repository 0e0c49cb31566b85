#pragma once

#include <compare>

#include "weir/column.hpp"

namespace weir {

/// The total order of two values whose types have the same storage, inside and out. NULL comes first and
/// equals NULL, NaN comes last, and nested values compare element by element. For one value at a time.
std::weak_ordering compare_values(const Column& left, RowIndex left_row, const Column& right,
                                  RowIndex right_row);

}  // namespace weir
