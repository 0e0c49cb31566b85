#pragma once

#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "actors/hosts/split_watermarks.hpp"

namespace weir::actors {

/// The splits of one source reader. It chooses which to read next, and keeps their time.
class SplitSet {
public:
  struct Entry {
    /// Its position is that of the last chunk passed on: what a checkpoint has to store.
    Split split;
    SplitWatermarks::Lane lane = 0;
    /// Set from its first fetch to its last.
    std::unique_ptr<SplitReader> reader;
    size_t chunks_on_way = 0;
    uint64_t last_turn = 0;
  };
  /// Valid until the split's last chunk has been passed on.
  using Handle = std::list<Entry>::iterator;

  struct Fetched {
    Handle from;
    Chunk chunk;
  };

  /// `leads` is true of the one reader that keeps time for splits yet to be found.
  SplitSet(const SourceNode& node, std::string name, bool leads, SourceReader& reader);

  void add(Splits splits);
  /// Nothing, if no split has a chunk now.
  std::optional<Fetched> fetch(Millis now);
  /// Takes fetched chunks in order, each with its rows, and returns the rows to send on.
  Batch pass_on(Fetched fetched, Batch rows);

  /// Where each split stands after the rows that have been passed on. A finished one is told once.
  Standing take_standing();

  void survey(TaskMetrics& metrics) const;

  bool exhausted() const { return entries_.empty() && !more_may_follow_; }
  /// Unset without event time.
  const std::optional<SplitWatermarks>& watermarks() const { return watermarks_; }

private:
  std::optional<Fetched> fetch_from(Handle entry, Millis now);
  Handle open_next();
  size_t open_target() const;
  void sort_by_urgency();
  void await_more_splits();

  std::string name_;
  bool ordered_;
  bool leads_;
  SourceReader& reader_;
  std::optional<SplitWatermarks> watermarks_;

  std::list<Entry> entries_;
  std::vector<checkpoints::SplitRecord> finished_;
  std::deque<Handle> unopened_;
  std::vector<Handle> open_;
  std::optional<SplitWatermarks::Lane> placeholder_;
  uint64_t found_ = 0;
  uint64_t turns_ = 0;
  bool more_may_follow_ = true;
  /// Whether a split has ever had nothing to give, as a partition does and a file does not.
  bool splits_pause_ = false;
};

}  // namespace weir::actors
