#pragma once

#include <span>
#include <vector>

#include "expressions/aggregates/aggregate_call.hpp"
#include "state/entry.hpp"

namespace weir {

std::vector<Type> types_at(std::span<const Type> types, std::span<const int> columns);

/// The types of some keys, then those of the results of `calls`.
std::vector<Type> group_row_types(std::vector<Type> keys, std::span<const AggregateCall> calls);

/// The columns that the keys of `entries` were made from, without any suffix.
std::vector<Column> key_columns(std::span<const Type> types, std::span<const Entry> entries);

}  // namespace weir
