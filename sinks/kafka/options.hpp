#pragma once

#include <optional>
#include <string>

#include "clients/kafka/table_options.hpp"

namespace weir::kafka {

enum class Guarantee : uint8_t { at_least_once, exactly_once };

struct SinkOptions : TableOptions {
  Guarantee guarantee = Guarantee::at_least_once;
  std::string transactional_id_prefix;
  bool fixed_partition = false;
  int64_t buffered_rows = 0;
  std::optional<Duration> buffer_interval;
  std::optional<std::string> transaction_naming;
  std::optional<int> parallelism;
  Options for_sources;

  /// Reads the options, and checks them against each other.
  static SinkOptions read(const TableSpec& table, Flavor flavor);
  /// Those that only writing has.
  void declare_own(OptionTable& table);

  /// For the writer of `context`. May read a trust store.
  ClientConfig producer_config(const TaskContext& context) const;
  /// What `Producer` takes, for one of the sink's writers.
  std::optional<int> lane_of(int writer) const {
    return fixed_partition ? std::optional{writer} : std::nullopt;
  }
};

}  // namespace weir::kafka
