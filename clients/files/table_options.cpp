#include "clients/files/table_options.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace weir {

void PartitionCommitOptions::declare(OptionTable& table) {
  table.add("sink.partition-commit.policy.kind", policies)
      .doc("`success-file` marks each partition that is complete.");
  table.add("sink.partition-commit.success-file.name", success_file).doc("The name of that mark.");
  table
      .add("sink.partition-commit.trigger", by_partition_time,
           {{"process-time", false}, {"partition-time", true}})
      .doc("Whether the clock or the watermark says that a partition is complete.");
  table.add("sink.partition-commit.delay", delay).doc("How long after its first row, or after its time.");
  table
      .add_custom("sink.partition-commit.watermark-time-zone", "UTC",
                  [this](std::string_view name) { watermark_zone = TimeZone::named(name); })
      .doc("The zone of partitions' times, if the watermark is a TIMESTAMP_LTZ.");
  table.add("partition.time-extractor.timestamp-pattern", time_pattern)
      .doc("Spells a partition's time, such as `$day $hour:00:00`. Unset: its first column.");
  table.add("partition.time-extractor.timestamp-formatter", time_format)
      .doc("A Java pattern to read that by. Unset: a date, or a date and a time.");
  table.add("partition.time-extractor.kind", has_custom_extractor, {{"default", false}, {"custom", true}})
      .doc("A table with `custom` can only be read.");
}

void FileTableOptions::declare(OptionTable& table, const Options& settings) {
  table
      .add_custom("path", "",
                  [this, settings](std::string_view address) { location = locate(address, settings); })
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
  table.add("sink.rolling-policy.inactivity-interval", roll_inactivity)
      .at_least(1)
      .doc("Start a new file after this long without a row.");
  table.add("sink.parallelism", parallelism).at_least(1).doc("How many writers to run. Unset: as the query.");
  table.add("auto-compaction", auto_compaction)
      .doc("Run one writer, so that each checkpoint adds as few files as it can.");
  table.add("compaction.file-size", compaction_size).at_least(1).doc("Their size. Unset: as for rolling.");
  partition_commit.declare(table);

  for (const char* key :
       {"sink.rolling-policy.check-interval", "sink.shuffle-by-partition.enable", "compaction.parallelism",
        "source.report-statistics", "partition.time-extractor.class", "sink.partition-commit.policy.class",
        "sink.partition-commit.policy.class.parameters"}) {
    table.add_custom(key, "", [](std::string_view) {}).doc("Has no effect.");
  }
}

FileTableOptions read_file_options(const TableSpec& table) {
  FileTableOptions options;
  OptionTable declared;
  options.declare(declared, table.settings);
  declared.read(table.options);
  return options;
}

FileColumns::FileColumns(const TableSpec& table) : partition_at{table.partition_key} {
  for (const int column : partition_at) partition.push_back(table.columns[column]);
  for (int column = 0; column < std::ssize(table.columns); ++column) {
    if (std::ranges::find(partition_at, column) != partition_at.end()) continue;
    stored.push_back(table.columns[column]);
    stored_at.push_back(column);
  }
  if (stored.empty()) throw input_error("the table has no column for its files to hold");
}

}  // namespace weir
