#pragma once

#include <memory>
#include <optional>
#include <string>

#include "clients/files/table_options.hpp"
#include "formats/partition_path.hpp"
#include "sinks/filesystem/partition_commit.hpp"
#include "weir/bulk_format.hpp"
#include "weir/format.hpp"

namespace weir {

/// What the writers of one job share.
struct FileWriting {
  FileTableOptions options;
  FileColumns columns;
  PartitionPaths partitions;
  /// One of these is set.
  std::shared_ptr<const Encoder> encoder;
  BulkWriterFactory make_bulk_writer;
  /// Tells this job's files from all others, unless its checkpoints have a tag for that.
  std::string job_tag;
  /// Whether the job's files replace the others in the folders that it writes into,
  bool overwrite = false;
  /// and in this one even if there are no rows for it.
  std::optional<std::string> named_folder;
  /// Set, and empty, if partitions get success files. There is then a single writer.
  std::optional<WaitingPartitions> waiting;
  /// In batch mode no partition is complete before the input ends.
  bool batch_mode = false;
};

std::unique_ptr<SinkWriter> make_file_writer(std::shared_ptr<const FileWriting> writing,
                                             const TaskContext& context);

}  // namespace weir
