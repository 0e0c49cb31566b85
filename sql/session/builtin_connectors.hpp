#pragma once

#include <vector>

#include "weir/connector.hpp"

namespace weir {

/// The connectors that come with weir.
std::vector<Connector> builtin_connectors();

}  // namespace weir
