#pragma once

#include <memory>

#include "clients/files/table_options.hpp"
#include "formats/partition_path.hpp"

namespace weir {

/// Finds the files of a table, in the order of their paths, with runs of digits in the order of their values.
/// It does not look into the folders that `may_hold_rows` rules out.
std::unique_ptr<SplitEnumerator> make_file_enumerator(const FileTableOptions& options,
                                                      PartitionPaths partitions, PartitionTest may_hold_rows);

}  // namespace weir
