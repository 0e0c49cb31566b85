#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "weir/batch.hpp"
#include "weir/task.hpp"

namespace weir {

/// One partition of a sink.
///
/// Output is made durable in two phases. `prepare` runs at each barrier, and at the end or a stop; its
/// result goes to `commit` once every task of the job has passed that point. Barriers come at least
/// once a minute, also in a job that stores no checkpoints.
class SinkWriter : public Task {
public:
  /// The batch is not empty, and ends with no half of an update.
  virtual void write(const Batch& batch) = 0;
  /// No more input is waiting: the moment to send what is buffered, so that batching adds no latency.
  virtual void on_pause() {}
  virtual void on_watermark(Millis /*watermark*/) {}
  virtual void on_timer(Millis /*now*/) {}

  /// Flushes everything written so far, and returns what `commit` needs to make it visible.
  virtual std::string prepare() { return {}; }
  /// Called in the order of the `prepare` calls. After a crash it may be repeated, on another writer.
  virtual void commit(std::string_view /*prepared*/) {}
};

struct Sink {
  std::function<std::unique_ptr<SinkWriter>(const TaskContext&)> make_writer;
  /// Whether a writer's calls may wait, so that it needs a thread of its own.
  bool blocks = true;
};

}  // namespace weir
