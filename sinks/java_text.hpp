#pragma once

#include <span>
#include <string>

#include "weir/change.hpp"
#include "weir/column.hpp"

namespace weir {

/// As the `toString` of the value's Java class.
void append_java_value(std::string& out, const Column& column, RowIndex row);
/// As that of a `LocalDateTime`: `2024-02-29T13:45`.
void append_java_date_time(std::string& out, Timestamp time);

/// Appends a row as Flink's print connector does: `+I[true, null, 2024-02-29T13:45, [1, 2], {a=1}]`.
void append_java_row(std::string& out, ChangeKind kind, std::span<const Column> columns, RowIndex row);

}  // namespace weir
