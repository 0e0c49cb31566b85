#pragma once

#include <memory>
#include <string>
#include <vector>

#include "clients/files/table_options.hpp"
#include "formats/partition_path.hpp"
#include "weir/format.hpp"

namespace weir {

/// The metadata that every file has.
Schema file_metadata();

/// Puts together the batches of a scan out of what the format decodes and what a file's path and status say.
class FileScan {
public:
  /// The columns of a file's batches that are the same in every row; nothing for those that are decoded.
  using Constants = std::vector<std::optional<Column>>;

  FileScan(const FileTableOptions& options, const FileColumns& columns, const DecodingFormat& format,
           const ScanRequest& request);

  const FileSystem& files() const { return *location_.files; }
  const Decoder& decoder() const { return *decoder_; }

  Constants constants_of(const FileStatus& file) const;
  static Batch complete(const Batch& decoded, const Constants& constants);

private:
  Location location_;
  FileColumns columns_;
  PartitionPaths partitions_;
  Schema metadata_;
  std::shared_ptr<const Decoder> decoder_;
};

}  // namespace weir
