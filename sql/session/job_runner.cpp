#include "sql/session/job_runner.hpp"

#include <utility>

#include "core/errors.hpp"

namespace weir::session {

void JobRunner::start(Topology topology, JobOptions options, OnEnd on_end) {
  if (!runtime_) runtime_.emplace(options_);
  Job job = runtime_->spawn(std::move(topology), std::move(options));
  const std::scoped_lock lock{mutex_};
  if (stopping_) job.stop();
  Running& running = jobs_.emplace_back(Running{std::move(job)});
  running.watcher =
      std::jthread{[this, &running, on_end = std::move(on_end)] { watch(running.job, on_end); }};
}

void JobRunner::watch(const Job& job, const OnEnd& on_end) {
  try {
    on_end(job.wait());
  } catch (...) {
    fail(current_error());
  }
}

void JobRunner::wait_for_latest() {
  jobs_.back().watcher.join();
  const std::scoped_lock lock{mutex_};
  jobs_.pop_back();
  if (failure_) throw Error{*failure_};
}

void JobRunner::finish() {
  for (Running& running : jobs_) running.watcher.join();
  const std::scoped_lock lock{mutex_};
  jobs_.clear();
  stopping_ = false;
  if (failure_) throw *std::exchange(failure_, std::nullopt);
}

void JobRunner::stop() {
  const std::scoped_lock lock{mutex_};
  stopping_ = true;
  for (const Running& running : jobs_) running.job.stop();
}

void JobRunner::fail(const Error& error) {
  {
    const std::scoped_lock lock{mutex_};
    if (!failure_) failure_ = error;
  }
  stop();
}

bool JobRunner::stopping() const {
  const std::scoped_lock lock{mutex_};
  return stopping_;
}

}  // namespace weir::session
