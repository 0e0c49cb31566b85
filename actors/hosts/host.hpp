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
  void receive(Shutdown /*shutdown*/) { done_ = true; }

  void fail(Error error) final;
  bool done() const final { return done_; }

protected:
  const JobPlan& job() const { return *job_; }
  TaskId id() const { return id_; }
  const TaskPlan& plan() const { return job_->tasks[id_]; }
  const Node& node() const { return job_->node_of(id_); }
  Post& post() const { return *post_; }
  const TaskContext& context() const { return context_; }
  Millis now() const { return job_->clock->now(); }

  /// Whether to call the task's `on_timer` now. A wake-up counts once.
  bool take_timer(const Task& task);
  /// To be called when the task has dealt with all that precedes a barrier and nothing that follows it.
  /// Its state is then that of a consistent cut through the job, so a checkpoint's snapshot belongs here.
  void report_barrier() { post_->report(Passed{id_}); }
  void report_end() { post_->report(Ended{id_}); }

private:
  using DropCounts = std::array<std::atomic<uint64_t>, drop_reason_count>;

  std::shared_ptr<const JobPlan> job_;
  TaskId id_;
  std::shared_ptr<Post> post_;
  std::unique_ptr<StateStore> state_;
  std::shared_ptr<DropCounts> dropped_ = std::make_shared<DropCounts>();
  TaskContext context_;
  bool woken_ = false;
  bool done_ = false;
};

}  // namespace weir::actors
