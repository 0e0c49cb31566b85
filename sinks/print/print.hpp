#pragma once

#include <cstdio>
#include <functional>
#include <string>
#include <string_view>

#include "weir/connector.hpp"

namespace weir {

/// Writes each change as a line, such as `+I[1, a]`, to standard output or standard error.
TableSink print_sink(const TableSpec& table);

/// Gets whole lines, from several threads at once, and the stream that they are meant for.
using PrintLines = std::function<void(std::FILE* stream, std::string_view lines)>;
/// The same connector, for a program that has more to write on those streams.
Connector print_connector(PrintLines print);

std::string print_options_reference();

}  // namespace weir
