#pragma once

#include <string>

#include "weir/connector.hpp"

namespace weir {

/// Keeps one Redis hash per row, named after the row's primary key.
TableSink redis_sink(const TableSpec& table);
std::string redis_options_reference();

}  // namespace weir
