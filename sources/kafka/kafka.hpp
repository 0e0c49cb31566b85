#pragma once

#include <string>

#include "weir/connector.hpp"

namespace weir {

/// Reads topics, with a split for each partition.
TableSource kafka_source(const TableSpec& table);
std::string kafka_options_reference();

}  // namespace weir
