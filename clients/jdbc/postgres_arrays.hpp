#pragma once

#include "clients/jdbc/dialect.hpp"

namespace weir::jdbc {

/// Appends `text` as an element of an array literal.
void append_quoted_element(std::string& out, std::string_view text);

/// As `Dialect::array_rows`. Asks the server for the types of the table's columns.
std::optional<ArrayRows> unnested_rows(Connection& connection, const std::string& quoted_table,
                                       const Schema& columns);

}  // namespace weir::jdbc
