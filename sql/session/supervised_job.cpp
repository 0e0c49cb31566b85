#include "sql/session/supervised_job.hpp"

#include "actors/waiting.hpp"
#include "checkpoints/matching.hpp"
#include "core/errors.hpp"
#include "core/random_tag.hpp"

namespace weir::session {
namespace {

bool is_final(JobStatus status) { return status != JobStatus::running && status != JobStatus::restarting; }

void tell_failure(const SupervisedJob::Order& order, const Error& error) {
  try {
    if (order.on_failure) order.on_failure(error);
  } catch (...) {
    // A job has one error, and that is the first.
    return;
  }
}

}  // namespace

SupervisedJob::SupervisedJob(Order order, std::shared_ptr<const Clock> clock)
    : clock_{std::move(clock)},
      checkpoint_folder_{order.checkpoint_folder},
      speaker_{order.audience->speaker()},
      on_stop_request_{order.on_stop_request},
      info_{.id = random_tag() + random_tag(),
            .name = order.name,
            .start_time = clock_->now(),
            .bounded = order.bounded},
      job_{order.spawn()} {
  const std::scoped_lock lock{mutex_};
  supervisor_ = std::jthread{[this, order = std::move(order)]() mutable { supervise(std::move(order)); }};
}

void SupervisedJob::checkpoint() {
  const std::scoped_lock lock{mutex_};
  job_.checkpoint();
}

JobReport SupervisedJob::wait() {
  wait_for_end();
  if (info_.error) throw Error{*info_.error};
  return report_;
}

void SupervisedJob::wait_for_end() {
  actors::refuse_waiting_from_within(*this);
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return is_final(info_.status); });
}

JobMetrics SupervisedJob::metrics() const {
  const std::scoped_lock lock{mutex_};
  return job_.metrics();
}

JobInfo SupervisedJob::info() const {
  const std::scoped_lock lock{mutex_};
  return info_;
}

bool SupervisedJob::has_ended() const {
  const std::scoped_lock lock{mutex_};
  return is_final(info_.status);
}

bool SupervisedJob::waits_for_this_thread() const {
  const std::scoped_lock lock{mutex_};
  if (is_final(info_.status)) return false;
  const std::thread::id caller = std::this_thread::get_id();
  return supervisor_.get_id() == caller || speaker_->load() == caller ||
         job_.control()->waits_for_this_thread();
}

void SupervisedJob::ask_to_end(Ending how) {
  const std::scoped_lock lock{mutex_};
  ending_ = how;
  if (on_stop_request_) on_stop_request_();
  (*job_.control().*how)();
  changed_.notify_all();
}

// The order is let go of before the end is known, so that whoever waited finds the checkpoint folder
// unlocked.
void SupervisedJob::supervise(Order order) {
  JobReport report;
  std::optional<Error> error;
  try {
    report = wait_through_restarts(order);
    order.on_end(report);
  } catch (...) {
    error = current_error();
  }
  if (error) tell_failure(order, *error);
  order = {};

  const std::scoped_lock lock{mutex_};
  info_.status = report.stopped ? JobStatus::canceled : JobStatus::finished;
  if (error) info_.status = JobStatus::failed;
  info_.error = std::move(error);
  report_ = std::move(report);
  changed_.notify_all();
}

JobReport SupervisedJob::wait_through_restarts(Order& order) {
  for (bool is_first = true;; is_first = false) {
    try {
      if (!is_first) spawn_again(order);
      return job_.wait();
    } catch (const Error& error) {
      if (order.spawn_instead && checkpoints::is_misfit(error)) {
        order.spawn = std::exchange(order.spawn_instead, nullptr);
      } else if (error.cause() != Error::Cause::environment || !restart_after(error, order)) {
        throw;
      }
    }
  }
}

bool SupervisedJob::restart_after(const Error& error, Order& order) {
  const std::optional<Millis> delay = order.restarts.after_failure(clock_->now());
  std::unique_lock lock{mutex_};
  if (!delay || ending_ != nullptr) return false;
  info_.status = JobStatus::restarting;
  lock.unlock();
  order.audience->notify(fmt::format("{}; restarting in {} ms", error.what(), *delay));
  lock.lock();
  return !changed_.wait_for(lock, std::chrono::milliseconds{*delay}, [this] { return ending_ != nullptr; });
}

// Without the lock, since spawning waits for nodes.
void SupervisedJob::spawn_again(const Order& order) {
  Job job = order.spawn();
  const std::scoped_lock lock{mutex_};
  if (ending_ != nullptr) (*job.control().*ending_)();
  job_ = std::move(job);
  info_.status = JobStatus::running;
}

}  // namespace weir::session
