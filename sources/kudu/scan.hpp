#pragma once

#include "clients/kudu/table.hpp"

namespace weir::kudu {

/// Reads each tablet as a split.
Source scan(std::shared_ptr<const Table> table, const ScanRequest& request);

}  // namespace weir::kudu
