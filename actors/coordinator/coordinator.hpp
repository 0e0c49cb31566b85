#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <variant>

#include "actors/coordinator/split_dealer.hpp"
#include "actors/coordinator/stall_watch.hpp"
#include "actors/role.hpp"

namespace weir::actors {

using JobOutcome = std::variant<JobReport, Error>;

/// Leads one job from start to end: deals splits, sends barriers one at a time, has the sinks commit,
/// and shuts everything down. It has a thread of its own, so enumerators and listeners may block.
class Coordinator final : public Role {
public:
  /// `on_outcome` is called once, when every task has been destroyed.
  Coordinator(std::shared_ptr<const JobPlan> job, std::shared_ptr<Post> post,
              std::function<void(JobOutcome)> on_outcome);

  void receive(Start start);
  void receive(Tick /*tick*/) {}
  void receive(Stop /*stop*/) { stop_requested_ = true; }
  void receive(Passed passed) { before_barrier_.erase(passed.task); }
  void receive(Ended ended);
  void receive(Committed /*committed*/) { --commits_awaited_; }
  void receive(Failed failed) { fail(std::move(failed.error)); }
  void receive(const Notice& notice) const;
  void receive(SplitTimes times);
  void receive(const Gone& gone);

  void work() override;
  std::optional<Millis> deadline() const override;
  void fail(Error error) override;
  bool done() const override { return phase_ == Phase::done; }

private:
  enum class Phase : uint8_t { starting, running, aligning, committing, shutting_down, done };

  void deal_splits();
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

  Phase phase_ = Phase::starting;
  std::set<TaskId> unended_;
  /// The tasks that have neither passed the latest barrier nor ended.
  std::set<TaskId> before_barrier_;
  size_t commits_awaited_ = 0;
  size_t tasks_alive_ = job_->tasks.size();
  Barrier barrier_{0};
  Millis next_barrier_ = end_of_time;
  bool stop_requested_ = false;

  std::optional<Error> error_;
  std::map<std::pair<NodeId, DropReason>, uint64_t> dropped_;
};

}  // namespace weir::actors
