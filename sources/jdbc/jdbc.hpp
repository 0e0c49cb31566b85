#pragma once

#include <string>

#include "clients/jvm/machine.hpp"
#include "weir/connector.hpp"

namespace weir {

/// Scans a database's table once, or looks rows up in it. The machine runs drivers.
TableSource jdbc_source(const std::shared_ptr<jvm::Machine>& machine, const TableSpec& table);
std::string jdbc_options_reference();
std::string jdbc_scan_options_reference();

}  // namespace weir
