#pragma once

#include "clients/jvm/machine.hpp"
#include "weir/connector.hpp"

namespace weir {

/// Upserts into a table of Kudu, and deletes by primary key. The machine runs Kudu's client.
TableSink kudu_sink(const std::shared_ptr<jvm::Machine>& machine, const TableSpec& table);

}  // namespace weir
