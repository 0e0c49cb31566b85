#pragma once

#include <memory>
#include <string>

#include "clients/files/file_system.hpp"
#include "clients/files/settings.hpp"

namespace weir {

/// The files of `hdfs://authority`.
std::shared_ptr<const FileSystem> hdfs_files(std::string authority, const FileSettings& settings);

}  // namespace weir
