#pragma once

#include <string>

#include "clients/jvm/machine.hpp"
#include "weir/connector.hpp"

namespace weir {

/// Scans a table of Kudu once, or looks rows up in it. The machine runs Kudu's client.
TableSource kudu_source(const std::shared_ptr<jvm::Machine>& machine, const TableSpec& table);
std::string kudu_options_reference();

}  // namespace weir
