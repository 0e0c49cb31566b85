#include "sql/session/job_runner.hpp"

#include <utility>

#include "core/errors.hpp"

namespace weir::session {

void JobRunner::start(Order order) {
  if (!runtime_) runtime_.emplace(options_);
  Job job = runtime_->spawn(order.topology, order.options);
  const std::scoped_lock lock{mutex_};
  if (stopping_) job.stop();
  Running& running = jobs_.emplace_back(Running{std::move(order), std::move(job)});
  running.watcher = std::jthread{[this, &running] { watch(running); }};
}

void JobRunner::watch(Running& running) {
  try {
    running.order.on_end(wait_through_restarts(running));
  } catch (...) {
    fail(current_error());
  }
}

JobReport JobRunner::wait_through_restarts(Running& running) {
  Order& order = running.order;
  while (true) {
    try {
      return running.job.wait();
    } catch (const Error& error) {
      if (error.cause() != Error::Cause::environment || stopping()) throw;
      const std::optional<Millis> delay = order.restarts.after_failure(options_.clock->now());
      if (!delay) throw;
      order.options.on_notice(fmt::format("{}; restarting in {} ms", error.what(), *delay));
      std::unique_lock lock{mutex_};
      if (stopped_.wait_for(lock, std::chrono::milliseconds{*delay}, [this] { return stopping_; })) throw;
      running.job = runtime_->spawn(order.topology, order.options);
    }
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
  stopped_.notify_all();
}

void JobRunner::checkpoint() const {
  const std::scoped_lock lock{mutex_};
  for (const Running& running : jobs_) running.job.checkpoint();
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
