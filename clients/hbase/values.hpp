#pragma once

#include <string>
#include <string_view>

#include "weir/column_builder.hpp"

/// Values as the bytes that Flink stores in a cell or a row key.
namespace weir::hbase {

bool is_storable(const Type& type);

/// The value is not NULL, and is of `type` or of another with the same storage.
void append_value(std::string& out, const Type& type, const Column& column, RowIndex row);

enum class Reading : uint8_t { done, malformed, too_many_digits };

/// Safe on any bytes, and takes any for text.
Reading read_value(ColumnBuilder& column, RowIndex row, std::string_view bytes);

}  // namespace weir::hbase
