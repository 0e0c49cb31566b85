#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clients/files/file_system.hpp"
#include "weir/connector.hpp"

namespace weir {

/// When a sink marks a partition as complete.
struct PartitionCommitOptions {
  /// Empty: it marks none.
  std::string policies;
  std::string success_file = "_SUCCESS";
  bool by_partition_time = false;
  Duration delay;
  TimeZone watermark_zone;
  bool has_custom_extractor = false;
  std::optional<std::string> time_pattern;
  std::optional<std::string> time_format;

  void declare(OptionTable& table);
};

/// The options of a `filesystem` table, which may be both read and written.
struct FileTableOptions {
  Location location;
  std::optional<FormatChoice> format;
  std::string null_partition = "__DEFAULT_PARTITION__";

  std::optional<Duration> monitor_interval;
  std::optional<std::string> path_pattern;

  ByteSize roll_size{int64_t{128} << 20U};
  std::optional<Duration> roll_interval;
  std::optional<int> parallelism;
  std::optional<Duration> roll_inactivity;
  bool auto_compaction = false;
  std::optional<ByteSize> compaction_size;
  PartitionCommitOptions partition_commit;

  /// `settings` are the session's, which say how to reach the path.
  void declare(OptionTable& table, const Options& settings = {});
};

FileTableOptions read_file_options(const TableSpec& table);

/// The columns of a `filesystem` table, told apart by where their values are.
struct FileColumns {
  explicit FileColumns(const TableSpec& table);

  /// The columns that the files hold, and their places in the table.
  Schema stored;
  std::vector<int> stored_at;
  /// Those that the names of folders hold.
  Schema partition;
  std::vector<int> partition_at;
};

}  // namespace weir
