#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "sinks/filesystem/part_files.hpp"
#include "sinks/iceberg/options.hpp"
#include "sinks/iceberg/partitions.hpp"
#include "sinks/iceberg/statistics.hpp"

namespace weir::iceberg {

/// What a file holds, by the numbers that manifests use.
enum class Content : uint8_t { data, position_deletes, equality_deletes };

struct ColumnMetrics {
  int id;
  std::vector<size_t> path;
  MetricsMode mode;
  Statistics statistics;
};

struct ContentFile {
  PartitionPtr partition;
  std::vector<ColumnMetrics> columns;
  int64_t rows = 0;
  int64_t bytes = 0;
  /// Set once it is complete.
  SealedPart part;
};

/// Where one writer's files go, and how they are written.
struct Destination {
  Location folder;
  /// That folder, as the table's metadata spells it.
  std::string address;
  WriteProperties properties;
  /// Goes into the name of each file.
  std::string tag;
  TaskContext context;

  std::string address_of(const ContentFile& file) const { return address + '/' + file.part.path; }
};

/// The Parquet files of one kind that a writer makes for one commit. They stay drafts until then.
class ContentFiles {
public:
  struct Place {
    /// Counts the files as `finish` gives them.
    uint32_t file;
    int64_t position;
  };

  /// `fields` is a struct of the files' columns.
  ContentFiles(Content content, const TableField& fields, const Destination& destination);
  ContentFiles(const ContentFiles&) = delete;
  ContentFiles& operator=(const ContentFiles&) = delete;
  ContentFiles(ContentFiles&&) = delete;
  ContentFiles& operator=(ContentFiles&&) = delete;
  ~ContentFiles() = default;

  /// Says where the first of the rows went. The others follow it.
  Place append(const PartitionPtr& partition, const Batch& rows);
  /// The last call.
  std::deque<ContentFile> finish();

private:
  class MeasuringWriter;

  BulkWriterFactory make_parquet_writer_;
  std::vector<ColumnMetrics> blank_metrics_;
  /// In the order in which they were started.
  std::deque<ContentFile> files_;
  Place latest_{};
  PartFiles parts_;
};

}  // namespace weir::iceberg
