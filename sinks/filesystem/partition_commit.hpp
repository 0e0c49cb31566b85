#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clients/files/table_options.hpp"
#include "expressions/time/date_parser.hpp"
#include "formats/partition_path.hpp"
#include "sinks/filesystem/commit.hpp"

namespace weir {

/// Reads the time that a partition stands for out of the names of its folders.
class PartitionTimes {
public:
  /// Throws if the options ask for what weir cannot do.
  PartitionTimes(const PartitionCommitOptions& options, const Schema& partition_columns);

  /// Throws if the folder's name gives none.
  Millis time_of(const std::string& folder) const;

private:
  std::string text_of(const std::string& folder) const;

  /// With each column as a string.
  PartitionPaths texts_;
  std::string pattern_;
  std::optional<DateParser> parser_;
  TimeZone zone_;
};

/// The partitions that have got files, until they are complete and are marked so. A late row makes its
/// partition wait, and be marked, again.
class WaitingPartitions {
public:
  WaitingPartitions(const PartitionCommitOptions& options, const Schema& partition_columns);

  /// `since` is when the folder's file was started.
  void add(const std::string& folder, Millis since);
  /// Moves the partitions that are complete into `commit`, and notes there the others if they have changed.
  void settle(Millis now, Millis watermark, FileCommit& commit);

private:
  PartitionCommitOptions options_;
  /// Set if the watermark decides, and not the clock.
  std::optional<PartitionTimes> times_;
  /// When each is complete, by its folder.
  std::map<std::string, Millis> due_;
  bool is_changed_ = false;
};

/// Whether the table wants success files. Throws if it wants any other policy.
bool wants_success_files(const PartitionCommitOptions& options);

}  // namespace weir
