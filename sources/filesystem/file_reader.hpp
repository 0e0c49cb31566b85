#pragma once

#include <memory>

#include "sources/filesystem/file_scan.hpp"
#include "weir/source.hpp"

namespace weir {

std::unique_ptr<SourceReader> make_file_reader(std::shared_ptr<const FileScan> scan,
                                               const TaskContext& context);

}  // namespace weir
