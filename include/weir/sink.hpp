#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "weir/batch.hpp"
#include "weir/task.hpp"

namespace weir {

/// What a job that stores checkpoints lends to the writers of a sink.
struct SinkCheckpoints {
  /// Letters and digits that tell this sink of this job from all others, and stay the same when it resumes.
  std::string tag;
  /// Stores a record for `SinkWriter::undo`, and returns once it would survive a power cut.
  std::function<void(std::string_view)> log_undo;
  /// Stores bytes beside the next checkpoint, for a `prepare` that cannot hold them all. Returns their name.
  std::function<std::string(std::string_view bytes)> spill;
  /// For the `commit` of that checkpoint, on any writer.
  std::function<std::string(std::string_view name)> read_spilled;
};

/// One partition of a sink.
///
/// Output is made durable in two phases. `prepare` runs at each barrier, and at the end or a stop; its
/// result goes to `commit` once every task of the job has passed that point, and the checkpoint is stored.
/// In a job that stores none, barriers still come at least once a minute.
///
/// Before a job resumes, one extra writer puts the sink back as it was at the checkpoint. It is asked to
/// `commit` what all partitions had prepared, to `undo` what they logged since, and to `discard_uncommitted`.
class SinkWriter : public Task {
public:
  /// For a writer that waits and tries again within one call: by a later try, the job may have resumed on
  /// other nodes. `await_lease` returns once this process may write, and what it throws is not worth another
  /// try.
  virtual void use_lease(const std::function<void()>& /*await_lease*/) {}
  /// Comes before any rows, if the job stores checkpoints.
  virtual void use_checkpoints(const SinkCheckpoints& /*checkpoints*/) {}

  /// The batch is not empty, and ends with no half of an update.
  virtual void write(const Batch& batch) = 0;
  /// No more input is waiting: the moment to send what is buffered, so that batching adds no latency.
  virtual void on_pause() {}
  virtual void on_watermark(Millis /*watermark*/) {}
  virtual void on_timer(Millis /*now*/) {}

  /// Flushes everything written so far, and returns what `commit` needs to make it visible: nothing,
  /// if it is visible already.
  virtual std::string prepare() { return {}; }
  /// Called in the order of the `prepare` calls. After a crash it may be repeated, on another writer.
  virtual void commit(std::string_view /*prepared*/) {}

  /// Gets the records of `log_undo`, newest first. After a crash they may come again.
  virtual void undo(std::string_view /*record*/) {}
  /// Removes what earlier writers with the same tag have left and will never commit.
  virtual void discard_uncommitted() {}
};

struct Sink {
  std::function<std::unique_ptr<SinkWriter>(const TaskContext&)> make_writer;
  /// Whether a writer's calls may wait, so that it needs a thread of its own.
  bool blocks = true;
  /// Whether `prepare` covers all that was written. If not, a job that is interrupted starts over.
  bool resumable = true;
  /// Whether its rows are for this process, so that its writers stay here when the job runs on nodes.
  bool local = false;
};

}  // namespace weir
