#pragma once

#include <string_view>

#include "clients/files/file_system.hpp"

namespace weir {

/// A path on this machine, which may be relative to the working folder.
Location locate_locally(std::string_view path);

}  // namespace weir
