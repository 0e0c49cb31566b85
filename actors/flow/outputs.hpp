#pragma once

#include <span>
#include <vector>

#include "actors/flow/output_channel.hpp"
#include "actors/flow/watermark_merger.hpp"
#include "actors/job_plan.hpp"
#include "core/hash.hpp"

namespace weir::actors {

/// All the channels out of a task: it routes rows to them, and repeats everything else on each.
class Outputs {
public:
  Outputs(std::vector<OutputEdge> edges, RowIndex max_rows, Post& post, TaskMeter& meter);

  /// Takes a batch of any size, with or without credit. Wait while `backed_up` to keep memory bounded.
  void emit(const Batch& batch);
  /// Sends whatever is news.
  void announce(Progress progress);
  /// For anything but `Changes`.
  void broadcast(const Element& element);

  void receive(OnChannel<Credit> credit);
  void receive(OnChannel<Unwanted> unwanted);

  bool backed_up() const;
  /// Whether any receiver still reads.
  bool wanted() const;

private:
  void meter_backpressure();
  void shuffle(const Batch& batch, std::span<const int> key, std::span<OutputChannel> channels);
  void send(const Batch& batch, std::span<OutputChannel> channels) const;

  std::vector<OutputEdge> edges_;
  RowIndex max_rows_;
  TaskMeter& meter_;
  std::vector<OutputChannel> channels_;
  Progress announced_;
  bool was_backed_up_ = false;
  std::vector<Hash> hashes_;
};

}  // namespace weir::actors
