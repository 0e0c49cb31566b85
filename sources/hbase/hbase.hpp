#pragma once

#include <string>

#include "weir/connector.hpp"

namespace weir {

/// Scans a table of HBase once, or looks rows up in it by their key.
TableSource hbase_source(const TableSpec& table);
std::string hbase_options_reference();

}  // namespace weir
