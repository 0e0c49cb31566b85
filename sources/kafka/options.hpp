#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clients/kafka/table_options.hpp"

namespace weir::kafka {

/// Where in each partition a scan starts, or ends.
struct Boundary {
  enum class Mode : uint8_t { none, earliest, latest, group, timestamp, specific };

  Mode mode;
  std::optional<Millis> timestamp;
  /// By partition.
  std::map<int32_t, int64_t> offsets;
};

struct SourceOptions : TableOptions {
  bool commit_at_checkpoints = true;
  bool auto_commit = false;
  Duration auto_commit_interval{5000};
  Boundary start{Boundary::Mode::group};
  Boundary end{Boundary::Mode::none};
  Duration discovery_interval{300'000};
  std::optional<int> parallelism;
  Options for_sinks;

  /// Reads the options, and checks them against each other.
  static SourceOptions read(const TableSpec& table, Flavor flavor);
  /// Those that only reading has.
  void declare_own(OptionTable& table);

  bool bounded() const { return end.mode != Boundary::Mode::none; }
  /// Whether to start at the earliest or latest offset where the group has committed none.
  std::optional<Millis> offset_reset() const;
  /// May read a trust store.
  ClientConfig consumer_config() const;
};

}  // namespace weir::kafka
