#pragma once

#include <string>

#include "weir/column.hpp"
#include "weir/time_zone.hpp"

namespace weir {

/// Appends a value as Flink's SQL client shows it: `TRUE`, `1.0E10`, `x'00ff'`, `[1, NULL]`, `{a=1}`, `(1,
/// b)`.
void print_value(std::string& out, const Column& column, RowIndex row, const TimeZone& zone);

std::string value_text(const Column& column, RowIndex row, const TimeZone& zone = {});

}  // namespace weir
