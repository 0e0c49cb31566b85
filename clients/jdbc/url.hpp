#pragma once

#include <string_view>

#include "clients/jdbc/dialect.hpp"

namespace weir::jdbc {

/// Reads `jdbc:mysql://host:port/database?name=value&...`. The URL of any other database is left to its
/// driver. No error repeats a part of the password.
Server parse_url(std::string_view url);

}  // namespace weir::jdbc
