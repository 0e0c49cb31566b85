#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "weir/batch.hpp"
#include "weir/task.hpp"

namespace weir {

/// A part of a source that is read in order, and has a watermark of its own: a file, a partition.
struct Split {
  /// Unique within the source, the same in every run, and fit to show to users.
  std::string name;
  /// Where to read on, in whatever form the source likes.
  std::string position;
};

/// The next stretch of a split.
struct Chunk {
  /// Runs once, on any thread, while other chunks of the split are fetched and decoded; it may outlive
  /// the reader. The runtime puts the batches back in order. Unset if there are no rows.
  std::function<Batch()> decode;
  /// Where the split goes on after this chunk.
  std::string position;
  bool ends_split = false;
};

class SplitReader {
public:
  virtual ~SplitReader() = default;

  /// Never waits for input. After giving nothing, the reader arranges to be asked again through
  /// `TaskContext::wake` or `Task::next_timer`.
  virtual std::optional<Chunk> fetch() = 0;
  /// After `fetch` gave nothing: whether the split is known to hold no more for now. Only then can it be
  /// idle.
  virtual bool caught_up() const { return true; }
};

/// One partition of a source: what the splits assigned to it share, such as a connection.
class SourceReader : public Task {
public:
  /// The split will soon be opened, and may be named again until then, so that slow openings can overlap.
  /// Never waits, and leaves any error to `open`.
  virtual void prepare(const Split& /*split*/) {}
  /// Called when the split is first read from. The result is destroyed before this reader.
  virtual std::unique_ptr<SplitReader> open(const Split& split) = 0;
  virtual void on_timer(Millis /*now*/) {}
};

/// Finds splits. The job's coordinator owns it, hands out the splits, and ignores names that it knows.
class SplitEnumerator {
public:
  enum class Round : uint8_t { first, later };

  virtual ~SplitEnumerator() = default;

  /// May block, for a few seconds at most.
  virtual std::vector<Split> discover(Round round) = 0;
  /// A checkpoint has been stored, with every split at these positions. May block like `discover`.
  virtual void on_checkpoint(std::span<const Split> /*splits*/) {}
};

struct Source {
  std::function<std::unique_ptr<SplitEnumerator>(const TaskContext&)> make_enumerator;
  std::function<std::unique_ptr<SourceReader>(const TaskContext&)> make_reader;
  /// How often to look for new splits. Unset: only at the start.
  std::optional<Millis> discovery_interval;
  /// Whether the input ends.
  bool bounded = true;
  /// The splits form one changelog: one reader takes them one after another, as they were discovered.
  bool ordered = false;
  /// Whether a reader's calls may wait for a server, so that it needs a thread of its own.
  bool blocks = false;
  /// Whether its rows come from this process, so that its readers stay here when the job runs on nodes.
  bool local = false;
};

}  // namespace weir
