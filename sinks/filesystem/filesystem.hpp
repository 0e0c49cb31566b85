#pragma once

#include "weir/connector.hpp"

namespace weir {

/// Writes part files into a folder. They stay hidden until they are committed.
TableSink filesystem_sink(const TableSpec& table);

}  // namespace weir
