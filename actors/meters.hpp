#pragma once

#include <chrono>
#include <deque>
#include <mutex>
#include <optional>

#include "weir/metrics.hpp"

namespace weir::actors {

/// Adds up stretches of real time, whatever the job's clock says. A stretch under way counts, so that a task
/// which hangs shows as busy.
class Stopwatch {
public:
  void set_running(bool running);
  double seconds() const;

private:
  std::chrono::steady_clock::duration ended_stretches_{};
  std::optional<std::chrono::steady_clock::time_point> running_since_;
};

/// The metrics of one task as they change. Any thread may use it.
class TaskMeter {
public:
  template <class Change>
  void update(Change change) {
    const std::scoped_lock lock{mutex_};
    change(metrics_);
  }
  void set_busy(bool busy);
  void set_backpressured(bool backpressured);
  /// Takes the readings of a task that runs in another process, or has gone.
  void replace(TaskMetrics metrics);

  TaskMetrics read() const;

private:
  mutable std::mutex mutex_;
  TaskMetrics metrics_;
  Stopwatch busy_;
  Stopwatch backpressured_;
};

/// The metrics of a job as they change. Any thread may use it. It keeps nothing else of the job alive.
class JobMeter {
public:
  JobMeter(const Topology& topology, bool stores_checkpoints);

  /// Tasks are counted through the partitions of all nodes, in order.
  TaskMeter& task(size_t index) { return tasks_[index]; }
  void count_checkpoint(Millis started_at, Millis completed_at, uint64_t state_bytes);
  void finish();

  JobMetrics read() const;

private:
  std::deque<TaskMeter> tasks_;
  mutable std::mutex mutex_;
  /// Without its time and its tasks' readings.
  JobMetrics metrics_;
  Stopwatch running_;
};

}  // namespace weir::actors
