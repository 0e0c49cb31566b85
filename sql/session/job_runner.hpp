#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

#include "weir/error.hpp"
#include "weir/runtime.hpp"

namespace weir::session {

/// The jobs of a script. If one fails, the others are stopped. `stop` may be called from any thread; the
/// rest belongs to the thread that runs the script.
class JobRunner {
public:
  using OnEnd = std::function<void(const JobReport&)>;

  explicit JobRunner(RuntimeOptions options) : options_{std::move(options)} {}

  /// Unless the job fails, `on_end` is called on a thread of its own.
  void start(Topology topology, JobOptions options, OnEnd on_end);
  /// Waits for the job that was started last. Throws if any job has failed.
  void wait_for_latest();
  /// Waits for every job, and is then ready for another script. Throws if any has failed.
  void finish();

  /// Stops the jobs that run, and those that start before `finish` returns.
  void stop();
  /// Stops them all, and makes `finish` throw this error unless another came first.
  void fail(const Error& error);
  bool stopping() const;

private:
  struct Running {
    Job job;
    std::jthread watcher;
  };

  void watch(const Job& job, const OnEnd& on_end);

  RuntimeOptions options_;
  /// Started by the first job.
  std::optional<Runtime> runtime_;
  mutable std::mutex mutex_;
  bool stopping_ = false;
  std::optional<Error> failure_;
  std::list<Running> jobs_;
};

}  // namespace weir::session
