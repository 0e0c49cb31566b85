#pragma once

#include <string>

#include "weir/connector.hpp"

namespace weir {

/// Writes each change as a line, such as `+I[1, a]`, to standard output or standard error.
TableSink print_sink(const TableSpec& table);
std::string print_options_reference();

}  // namespace weir
