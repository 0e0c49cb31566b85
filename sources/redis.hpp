#pragma once

#include <string>

#include "weir/connector.hpp"

namespace weir {

/// Looks up by key what `redis_sink` writes.
TableSource redis_source(const TableSpec& table);
std::string redis_options_reference();

}  // namespace weir
