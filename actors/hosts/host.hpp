#pragma once

#include <memory>

#include "actors/job_plan.hpp"
#include "actors/role.hpp"

namespace weir::actors {

/// A task's context, but for its state and its count of dropped rows. It does not keep `post` alive.
TaskContext make_context(const JobPlan& job, TaskId task, const std::shared_ptr<Post>& post);

/// What the hosts of source readers, operators and sinks share. A derived host owns the task, so the task
/// is destroyed before its state, and before the coordinator hears that it is gone.
class Host : public Role {
public:
  Host(std::shared_ptr<const JobPlan> job, TaskId id, std::shared_ptr<Post> post);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  Host(Host&&) = delete;
  Host& operator=(Host&&) = delete;
  ~Host() override;

  virtual void receive(Tick /*tick*/) {}
  void receive(Wake /*wake*/) { woken_ = true; }
  void receive(Shutdown /*shutdown*/) { done_ = true; }

  void work() final;
  std::optional<Millis> deadline() const final;
  void fail(Error error) final;
  bool done() const final { return done_; }

protected:
  const JobPlan& job() const { return *job_; }
  TaskId id() const { return id_; }
  const TaskPlan& plan() const { return job_->tasks[id_]; }
  const Node& node() const { return job_->node_of(id_); }
  Post& post() const { return *post_; }
  const TaskContext& context() const { return context_; }
  StateStore& state() const { return *state_; }
  TaskMeter& meter() const { return job_->meter->task(id_); }
  Millis now() const { return job_->clock->now(); }

  void take_survey();
  /// Whether to call the task's `on_timer` now. A wake-up counts once.
  bool take_timer(const Task& task);
  /// `standing` is from when the task had dealt with all that precedes the barrier, and nothing after it.
  void report_barrier(Standing standing);
  void report_end(Standing standing = {});

private:
  /// `work` and `deadline`, less the metering.
  virtual void advance() = 0;
  virtual std::optional<Millis> next_step() const = 0;
  /// Adds what takes too long to read at every turn.
  virtual void survey(TaskMetrics& /*metrics*/) const {}

  std::shared_ptr<const JobPlan> job_;
  TaskId id_;
  std::shared_ptr<Post> post_;
  std::unique_ptr<StateStore> state_;
  TaskContext context_;
  /// Set by the first turn after a survey, so that an idle task sleeps.
  std::optional<Millis> next_survey_;
  bool woken_ = false;
  bool done_ = false;
};

}  // namespace weir::actors
