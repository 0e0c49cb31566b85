#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "sql/session/audience.hpp"
#include "sql/session/restart_strategy.hpp"
#include "weir/job.hpp"

namespace weir::session {

/// A job of a session. A thread of its own waits for it, restarts it, and tells of its end.
class SupervisedJob final : public JobControl {
public:
  struct Order {
    std::string name;
    bool bounded = true;
    /// Starts the job, and starts it again after a failure.
    std::function<Job()> spawn;
    /// If set, takes the place of `spawn` when that job does not fit its checkpoint.
    std::function<Job()> spawn_instead;
    /// For failures of the environment.
    RestartStrategy restarts = RestartStrategy::never();
    /// Where its checkpoints are, if it stores any.
    std::optional<std::string> checkpoint_folder;
    std::shared_ptr<Audience> audience;
    /// If it throws, the job has failed after all.
    std::function<void(const JobReport&)> on_end;
    /// May be unset.
    std::function<void(const Error&)> on_failure;
    /// If set, called by whoever stops or cancels the job, even during a call of the listener.
    std::function<void()> on_stop_request;
  };

  /// Throws if the job cannot start.
  SupervisedJob(Order order, std::shared_ptr<const Clock> clock);

  void stop() override { ask_to_end(&JobControl::stop); }
  void drain() override { ask_to_end(&JobControl::drain); }
  void cancel() override { ask_to_end(&JobControl::cancel); }
  void checkpoint() override;
  JobReport wait() override;
  bool has_ended() const override;
  bool waits_for_this_thread() const override;
  JobMetrics metrics() const override;

  /// Like `wait`, however the job ends.
  void wait_for_end();
  /// But for its `control`.
  JobInfo info() const;
  const std::optional<std::string>& checkpoint_folder() const { return checkpoint_folder_; }

private:
  using Ending = void (JobControl::*)();

  void ask_to_end(Ending how);
  void supervise(Order order);
  JobReport wait_through_restarts(Order& order);
  /// Waits until it is time to restart. False if it is time to give up.
  bool restart_after(const Error& error, Order& order);
  void spawn_again(const Order& order);

  std::shared_ptr<const Clock> clock_;
  std::optional<std::string> checkpoint_folder_;
  std::shared_ptr<const Audience::Speaker> speaker_;
  std::function<void()> on_stop_request_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  JobInfo info_;
  /// The latest attempt. Only the supervising thread replaces it.
  Job job_;
  /// Null until it is asked to end.
  Ending ending_ = nullptr;
  JobReport report_;
  std::jthread supervisor_;
};

}  // namespace weir::session
