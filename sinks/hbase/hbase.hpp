#pragma once

#include "weir/connector.hpp"

namespace weir {

/// Puts and deletes rows of HBase by their key.
TableSink hbase_sink(const TableSpec& table);

}  // namespace weir
