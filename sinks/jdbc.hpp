#pragma once

#include "clients/jvm/machine.hpp"
#include "weir/connector.hpp"

namespace weir {

/// Appends to a database's table, or keeps it up to date by primary key. The machine runs drivers.
TableSink jdbc_sink(const std::shared_ptr<jvm::Machine>& machine, const TableSpec& table);

}  // namespace weir
