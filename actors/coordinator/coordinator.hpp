#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <variant>

#include "actors/coordinator/checkpointer.hpp"
#include "actors/coordinator/split_dealer.hpp"
#include "actors/coordinator/stall_watch.hpp"
#include "actors/role.hpp"

namespace weir::actors {

using JobOutcome = std::variant<JobReport, Error>;

/// Leads one job from start to end: deals splits, sends barriers one at a time, stores checkpoints,
/// has the sinks commit, and shuts everything down. It has a thread of its own, so it may wait for disks,
/// enumerators and listeners.
class Coordinator final : public Role {
public:
  /// `on_outcome` is called once, when every task has been destroyed.
  Coordinator(std::shared_ptr<const JobPlan> job, std::shared_ptr<Post> post,
              std::function<void(JobOutcome)> on_outcome);

  void receive(const Start& start);
  void receive(Tick /*tick*/) {}
  void receive(Stop stop);
  void receive(CheckpointNow /*request*/) { next_barrier_ = start_of_time; }
  void receive(const Saved& saved);
  void receive(Passed passed);
  void receive(Ended ended);
  void receive(Committed /*committed*/) { --commits_awaited_; }
  void receive(OverMemoryLimit alarm);
  void receive(Failed failed) { fail(std::move(failed.error)); }
  void receive(const Notice& notice) const;
  void receive(SplitTimes times);
  void receive(Gone gone);

  void work() override;
  std::optional<Millis> deadline() const override;
  void fail(Error error) override;
  bool done() const override { return phase_ == Phase::done; }

private:
  enum class Phase : uint8_t { starting, running, aligning, committing, shutting_down, done };

  bool is_resumable() const { return !job_->options.checkpoints || job_->options.checkpoints->resumable; }
  void keep_for_joint_commit(TaskId task, const Standing& standing, BarrierId barrier);
  void deal_splits();
  void deliver_splits();
  void send_barrier_if_due();
  void send_barrier();
  void commit();
  void shut_down();
  void finish();

  std::shared_ptr<const JobPlan> job_;
  std::shared_ptr<Post> post_;
  std::function<void(JobOutcome)> on_outcome_;
  /// By the first task of their source.
  std::map<TaskId, SplitDealer> dealers_;
  /// Shares of splits that wait until the tasks with nothing to read, `ending_`, have ended.
  std::vector<std::pair<TaskId, Splits>> undelivered_;
  std::set<TaskId> ending_;
  StallWatch stalls_{*job_};
  std::optional<Checkpointer> checkpointer_;
  /// Nothing is read until a checkpoint has where the sources start, and what the sinks call their files.
  bool awaits_first_checkpoint_ = false;

  Phase phase_ = Phase::starting;
  std::set<TaskId> unended_;
  /// The tasks that have neither passed the latest barrier nor ended.
  std::set<TaskId> before_barrier_;
  size_t commits_awaited_ = 0;
  /// What sinks that commit jointly have prepared, by the barrier that it is for and by their first task.
  std::map<BarrierId, std::map<TaskId, std::vector<std::string>>> joint_commits_;
  size_t tasks_alive_ = job_->tasks.size();
  Barrier barrier_{0};
  Millis barrier_sent_at_ = start_of_time;
  /// Of the checkpoint under way.
  uint64_t saved_bytes_ = 0;
  Millis next_barrier_ = end_of_time;
  bool stop_requested_ = false;
  bool drain_requested_ = false;
  bool cancelled_ = false;

  std::optional<Error> error_;
  std::optional<uint64_t> passed_memory_limit_;
};

}  // namespace weir::actors
