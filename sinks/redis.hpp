#pragma once

#include "weir/connector.hpp"

namespace weir {

/// Keeps a hash for each row, or a string, a field of a hash or a member of a set.
TableSink redis_sink(const TableSpec& table);

}  // namespace weir
