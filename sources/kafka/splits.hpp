#pragma once

#include <algorithm>
#include <memory>

#include "sources/kafka/options.hpp"
#include "weir/source.hpp"

namespace weir::kafka {

/// What is left to read of one partition.
struct PartitionRange {
  static constexpr int64_t endless = INT64_MAX;

  Partition partition;
  /// May be `Client::earliest`.
  int64_t next = Client::earliest;
  int64_t end = endless;

  static PartitionRange of(const Split& split);
  /// Named as Kafka's tools do, `clicks-3`, with the position `next..end`.
  Split split() const;
  bool empty() const { return std::max<int64_t>(next, 0) >= end; }
};

/// Finds a split for each partition.
std::unique_ptr<SplitEnumerator> make_enumerator(const SourceOptions& options, const TaskContext& context);

}  // namespace weir::kafka
