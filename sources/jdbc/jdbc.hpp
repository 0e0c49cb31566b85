#pragma once

#include <string>

#include "weir/connector.hpp"

namespace weir {

/// Scans a table of MySQL, MariaDB or PostgreSQL once, or looks rows up in it.
TableSource jdbc_source(const TableSpec& table);
std::string jdbc_options_reference();
std::string jdbc_scan_options_reference();

}  // namespace weir
