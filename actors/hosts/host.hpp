#pragma once

#include <atomic>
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
  void receive(Shutdown shutdown);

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
  Millis now() const { return job_->clock->now(); }

  /// Whether to call the task's `on_timer` now. A wake-up counts once.
  bool take_timer(const Task& task);
  /// `standing` is from when the task had dealt with all that precedes the barrier, and nothing after it.
  void report_barrier(Standing standing) { post_->report(Passed{id_, std::move(standing)}); }
  void report_end(Standing standing = {}) { post_->report(Ended{id_, std::move(standing)}); }

private:
  using DropCounts = std::array<std::atomic<uint64_t>, drop_reason_count>;

  std::shared_ptr<const JobPlan> job_;
  TaskId id_;
  std::shared_ptr<Post> post_;
  std::unique_ptr<StateStore> state_;
  std::shared_ptr<DropCounts> dropped_ = std::make_shared<DropCounts>();
  TaskContext context_;
  size_t state_bytes_ = 0;
  bool woken_ = false;
  bool done_ = false;
};

}  // namespace weir::actors
