#pragma once

#include <memory>
#include <string>
#include <vector>

#include "clients/files/table_options.hpp"
#include "formats/partition_path.hpp"
#include "weir/bulk_format.hpp"
#include "weir/format.hpp"

namespace weir {

/// The metadata that every file has.
Schema file_metadata();

/// How the files of a table are read: by row groups if its format has them, or else by records.
struct FileFormat {
  FileFormat(const FormatRegistry& formats, const FormatChoice& choice, const Schema& columns);

  DecodingFormat records;
  BulkFormat::Reading row_groups;
};

/// Puts together the batches of a scan out of what the format decodes and what a file's path and status say.
class FileScan {
public:
  /// The columns of a file's batches that are the same in every row; nothing for those that are decoded.
  using Constants = std::vector<std::optional<Column>>;

  FileScan(const FileTableOptions& options, const FileColumns& columns, const FileFormat& format,
           const ScanRequest& request);

  const FileSystem& files() const { return *location_.files; }
  const PartitionPaths& partitions() const { return partitions_; }
  /// `DecodingFormat::file_charset`.
  const std::string& charset() const { return charset_; }
  bool has_row_groups() const { return decoder_ == nullptr; }
  const Decoder& decoder() const { return *decoder_; }
  std::unique_ptr<BulkReader> open_row_groups(BulkInput file) const {
    return open_row_groups_(std::move(file));
  }

  Constants constants_of(const FileStatus& file) const;
  static Batch complete(const Batch& decoded, const Constants& constants);

private:
  Location location_;
  FileColumns columns_;
  PartitionPaths partitions_;
  Schema metadata_;
  std::string charset_;
  std::shared_ptr<const Decoder> decoder_;
  BulkReaderFactory open_row_groups_;
};

}  // namespace weir
