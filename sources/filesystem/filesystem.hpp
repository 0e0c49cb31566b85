#pragma once

#include "weir/connector.hpp"

namespace weir {

/// Reads a file, or the files of a folder. Each file is a split.
TableSource filesystem_source(const TableSpec& table);

}  // namespace weir
