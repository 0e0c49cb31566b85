#pragma once

#include "weir/connector.hpp"

namespace weir {

TableSink iceberg_sink(const TableSpec& table);
std::string iceberg_options_reference();

}  // namespace weir
