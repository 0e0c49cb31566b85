#include "clients/files/table_options.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace weir {

void FileTableOptions::declare(OptionTable& table) {
  table.add_custom("path", "", [this](std::string_view address) { location = locate(address); })
      .required()
      .doc("The file or folder to read, or the folder to write into.");
  table.add_format("format", format).required().doc("How the files are written.");
  table.add("partition.default-name", null_partition)
      .doc("Stands for NULL in the name of a partition's folder.");
  table.add("source.monitor-interval", monitor_interval)
      .at_least(1)
      .doc("How often to look for new files. Unset: read what is there, and end.");
  table.add("source.path.regex-pattern", path_pattern).doc("Read only files whose whole path matches.");
  table.add("sink.rolling-policy.file-size", roll_size).at_least(1).doc("Start a new file at this size.");
  table.add("sink.rolling-policy.rollover-interval", roll_interval)
      .at_least(1)
      .doc("Start a new file after this long. One is also started at each checkpoint.");
  table.add("sink.parallelism", parallelism).at_least(1).doc("How many writers to run. Unset: as the query.");
  table.add_group("sink.partition-commit.", partition_commit)
      .doc("Not supported: a table with a `policy.kind` can only be read.");
  table.add_group("partition.time-extractor.", time_extractor).doc("Has no effect.");

  for (const char* key : {"sink.rolling-policy.inactivity-interval", "sink.rolling-policy.check-interval",
                          "sink.shuffle-by-partition.enable", "auto-compaction", "compaction.file-size",
                          "source.report-statistics"}) {
    table.add_custom(key, "", [](std::string_view) {}).doc("Has no effect.");
  }
}

FileColumns::FileColumns(const TableSpec& table) : partition_at{table.partition_key} {
  for (const int column : partition_at) partition.push_back(table.columns[column]);
  for (int column = 0; column < std::ssize(table.columns); ++column) {
    if (std::ranges::find(partition_at, column) != partition_at.end()) continue;
    stored.push_back(table.columns[column]);
    stored_at.push_back(column);
  }
  if (stored.empty()) throw input_error("table `{}` has no column for its files to hold", table.name);
}

}  // namespace weir
