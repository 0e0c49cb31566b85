#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

#include "sql/session/restart_strategy.hpp"
#include "weir/error.hpp"
#include "weir/runtime.hpp"

namespace weir::session {

/// The jobs of a script. If one fails, the others are stopped. `stop` and `checkpoint` may be called from any
/// thread; the rest belongs to the thread that runs the script.
class JobRunner {
public:
  struct Order {
    Topology topology;
    JobOptions options;
    /// For failures of the environment.
    RestartStrategy restarts = RestartStrategy::never();
    /// Called on a thread of its own, unless the job fails.
    std::function<void(const JobReport&)> on_end;
  };

  explicit JobRunner(RuntimeOptions options) : options_{std::move(options)} {}

  void start(Order order);
  /// Waits for the job that was started last. Throws if any job has failed.
  void wait_for_latest();
  /// Waits for every job, and is then ready for another script. Throws if any has failed.
  void finish();

  /// Stops the jobs that run, and those that start before `finish` returns.
  void stop();
  void checkpoint() const;
  /// Stops them all, and makes `finish` throw this error unless another came first.
  void fail(const Error& error);
  bool stopping() const;

private:
  struct Running {
    Order order;
    Job job;
    std::jthread watcher;
  };

  void watch(Running& running);
  JobReport wait_through_restarts(Running& running);

  RuntimeOptions options_;
  /// Started by the first job.
  std::optional<Runtime> runtime_;
  mutable std::mutex mutex_;
  bool stopping_ = false;
  std::condition_variable stopped_;
  std::optional<Error> failure_;
  std::list<Running> jobs_;
};

}  // namespace weir::session
