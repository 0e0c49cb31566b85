#pragma once

#include <string>

#include "weir/connector.hpp"

namespace weir {

/// Makes up rows at a steady rate.
TableSource datagen_source(const TableSpec& table);
std::string datagen_options_reference();

}  // namespace weir
