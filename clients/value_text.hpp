#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "weir/column_builder.hpp"
#include "weir/error.hpp"
#include "weir/time_zone.hpp"

/// Values as the text that servers take and give.
namespace weir {

/// Strings and bytes go as they are, and the rest as SQL shows it, with instants in UTC.
void append_plain(std::string& out, const Column& column, RowIndex row);

/// Whether `read_plain` knows the type.
bool is_plain(const Type& type);

/// Undoes `append_plain`, and also takes `t`, `f` and numbers for booleans, and offsets from UTC. `zone`
/// relates wall clocks to instants. False if `text` is no value of the column's type.
bool read_plain(ColumnBuilder& column, RowIndex row, std::string_view text, const TimeZone& zone);

/// The error for a value that `column` cannot hold; unset, for NULL.
Error misfit(const Field& column, std::optional<std::string_view> text);

}  // namespace weir
