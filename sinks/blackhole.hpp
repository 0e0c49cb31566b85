#pragma once

#include "weir/connector.hpp"

namespace weir {

/// Takes every change, with every column computed, and keeps nothing.
TableSink blackhole_sink(const TableSpec& table);

}  // namespace weir
