#pragma once

#include <memory>

#include "clients/hbase/table.hpp"

namespace weir::hbase {

/// Reads the table once. Each region that it has at the start is a split, which is a range of keys and so
/// stays valid whatever becomes of the region.
Source scan(std::shared_ptr<const Table> table, const ScanRequest& request);

}  // namespace weir::hbase
