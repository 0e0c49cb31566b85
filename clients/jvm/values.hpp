#pragma once

#include "clients/cells/cells.hpp"
#include "weir/column_builder.hpp"
#include "weir/time_zone.hpp"

/// Values as Cells.java has them.
namespace weir::jvm {

/// Of a plain type.
cells::Cell::Kind kind_of(const Type& type);

/// A timestamp is written as the instant that it is in `zone`.
void write_cell(cells::Cells& out, const Column& column, RowIndex row, const TimeZone& zone);

/// As `read_plain`. It also takes a whole number with zeros after its point, and a date or a time out of a
/// timestamp: Oracle has no other ways to hold those.
bool read_value(ColumnBuilder& column, RowIndex row, std::string_view text, const TimeZone& zone);

}  // namespace weir::jvm
