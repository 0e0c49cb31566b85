#pragma once

#include <array>
#include <string>
#include <vector>

#include "weir/topology.hpp"

namespace weir {

inline constexpr size_t drop_reason_count = static_cast<size_t>(DropReason::null_in_not_null_column) + 1;

/// How far a split has come in event time.
struct SplitMetrics {
  std::string name;
  Millis watermark = start_of_time;
  /// The processing time since which it has had nothing to give. Unset while it has rows.
  std::optional<Millis> silent_since;
  /// Whether it has stopped holding the watermark back.
  bool idle = false;
};

/// What one partition of a node has done since the job started. State and splits may be a moment old.
struct TaskMetrics {
  /// The most entries of `slowest_splits`.
  static constexpr size_t most_splits = 64;

  uint64_t rows_in = 0;
  uint64_t rows_out = 0;
  /// By `DropReason`.
  std::array<uint64_t, drop_reason_count> rows_dropped{};

  /// A source decodes on several threads at once, so it can be busy for longer than it has run.
  double busy_seconds = 0;
  /// How long its output has waited for a receiver.
  double backpressured_seconds = 0;

  uint64_t state_entries = 0;
  /// Estimated from a sample of the entries.
  uint64_t state_bytes = 0;
  uint64_t peak_state_bytes = 0;
  Millis watermark = start_of_time;
  /// Whether it has stopped holding the watermark back.
  bool idle = false;

  uint64_t splits_found = 0;
  uint64_t splits_finished = 0;
  /// Of a source with event time: the unfinished splits that are furthest behind, slowest first.
  std::vector<SplitMetrics> slowest_splits;

  bool ended = false;
};

struct NodeMetrics {
  enum class Kind : uint8_t { source, step, sink };

  /// Of all partitions together. Its watermark is that of the slowest which holds it back.
  TaskMetrics total() const;

  std::string name;
  Kind kind = Kind::step;
  std::vector<Input> inputs;
  std::vector<TaskMetrics> partitions;
  /// Whether a stuck watermark would hold its output back.
  bool waits_for_watermark = false;
};

struct CheckpointMetrics {
  /// Since the job started. The other fields are of the last one.
  uint64_t completed = 0;
  Millis completed_at = start_of_time;
  /// From its barrier until it was stored.
  Millis duration = 0;
  uint64_t state_bytes = 0;
};

/// A job at one moment. Rates are differences between two of these.
struct JobMetrics {
  /// How long it has run, or ran.
  double seconds = 0;
  /// By `NodeId`.
  std::vector<NodeMetrics> nodes;
  /// Unset if the job stores none.
  std::optional<CheckpointMetrics> checkpoints;
};

}  // namespace weir
