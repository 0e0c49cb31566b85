#pragma once

#include <memory>

#include "clients/files/file_system.hpp"

namespace weir {

/// The files of this machine.
std::shared_ptr<const FileSystem> local_files();

}  // namespace weir
