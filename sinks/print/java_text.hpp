#pragma once

#include <span>
#include <string>

#include "weir/change.hpp"
#include "weir/column.hpp"

namespace weir {

/// Appends a row as Flink's print connector does, which is by the `toString` of each value's Java class:
/// `+I[true, null, 2024-02-29T13:45, [1, 2], {a=1}]`.
void append_java_row(std::string& out, ChangeKind kind, std::span<const Column> columns, RowIndex row);

}  // namespace weir
