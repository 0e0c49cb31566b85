#pragma once

#include <memory>
#include <string>

#include "clients/files/file_system.hpp"
#include "clients/files/settings.hpp"

namespace weir {

/// The files of `scheme://bucket`.
std::shared_ptr<const FileSystem> s3_files(std::string scheme, std::string bucket,
                                           const FileSettings& settings);

}  // namespace weir
