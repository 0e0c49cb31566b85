#pragma once

#include "weir/connector.hpp"

namespace weir {

/// Appends to a table of MySQL, MariaDB or PostgreSQL, or keeps it up to date by primary key.
TableSink jdbc_sink(const TableSpec& table);

}  // namespace weir
