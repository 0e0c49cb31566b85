#include "actors/coordinator/coordinator.hpp"

#include "actors/hosts/host.hpp"

namespace weir::actors {

Coordinator::Coordinator(std::shared_ptr<const JobPlan> job, std::shared_ptr<Post> post,
                         std::function<void(JobOutcome)> on_outcome)
    : job_{std::move(job)}, post_{std::move(post)}, on_outcome_{std::move(on_outcome)} {
  next_barrier_ = job_->clock->now() + job_->options.barrier_interval;
}

void Coordinator::receive(Start /*start*/) {
  phase_ = Phase::running;
  // Receivers come after their senders, and must have started before anything is sent to them.
  for (TaskId task = job_->tasks.size(); task-- > 0;) {
    unended_.insert(task);
    post_->instruct(task, Start{});
  }
  for (const TaskId task : unended_) {
    const auto* source = std::get_if<SourceNode>(&job_->node_of(task).task);
    if (source == nullptr || job_->tasks[task].partition != 0) continue;
    dealers_.try_emplace(task, *source, make_context(*job_, task, post_));
  }
}

void Coordinator::receive(Ended ended) {
  unended_.erase(ended.task);
  before_barrier_.erase(ended.task);
  ending_.erase(ended.task);
  // A source whose readers have all ended needs no more splits.
  const TaskId first = ended.task - job_->tasks[ended.task].partition;
  const auto next = unended_.lower_bound(first);
  if (next == unended_.end() || job_->tasks[*next].node != job_->tasks[first].node) dealers_.erase(first);
}

void Coordinator::receive(const Notice& notice) const {
  if (job_->options.on_notice) job_->options.on_notice(notice.text);
}

void Coordinator::receive(SplitTimes times) {
  if (std::optional<std::string> text = stalls_.hear(std::move(times))) receive(Notice{std::move(*text)});
}

void Coordinator::receive(const Gone& gone) {
  --tasks_alive_;
  for (size_t reason = 0; reason < gone.dropped.size(); ++reason) {
    if (gone.dropped[reason] == 0) continue;
    dropped_[{job_->tasks[gone.task].node, static_cast<DropReason>(reason)}] += gone.dropped[reason];
  }
}

// The end of all input is a barrier too, which every task has passed already.
void Coordinator::work() {
  if (phase_ == Phase::committing && commits_awaited_ == 0) {
    phase_ = Phase::running;
    if (barrier_.stops) shut_down();
  }
  deal_splits();
  if (phase_ == Phase::running &&
      (stop_requested_ || unended_.empty() || next_barrier_ <= job_->clock->now())) {
    send_barrier();
  }
  if (phase_ == Phase::aligning && before_barrier_.empty()) commit();
  if (phase_ == Phase::shutting_down && tasks_alive_ == 0) finish();
}

std::optional<Millis> Coordinator::deadline() const {
  std::optional<Millis> deadline;
  if (phase_ == Phase::running) deadline = next_barrier_;
  for (const auto& [task, dealer] : dealers_) deadline = earlier(deadline, dealer.next_round());
  return deadline;
}

void Coordinator::fail(Error error) {
  if (!error_) error_ = std::move(error);
  if (phase_ != Phase::shutting_down) shut_down();
}

// Until it ends, a reader with no splits holds the watermark back. The others wait for that, or else a race
// would decide which rows of a single split are late.
void Coordinator::deal_splits() {
  std::set<TaskId> empty_handed;
  for (auto& [first_reader, dealer] : dealers_) {
    if (!dealer.next_round() || *dealer.next_round() > job_->clock->now()) continue;
    TaskId reader = first_reader;
    for (Splits& share : dealer.deal()) {
      if (share.splits.empty() && !share.more_may_follow) {
        empty_handed.insert(reader);
        post_->instruct(reader++, std::move(share));
      } else {
        undelivered_.emplace_back(reader++, std::move(share));
      }
    }
  }
  for (const TaskId task : with_dependents(job_->tasks, std::move(empty_handed))) {
    if (unended_.contains(task)) ending_.insert(task);
  }
  if (!ending_.empty()) return;
  for (auto& [reader, share] : std::exchange(undelivered_, {})) post_->instruct(reader, std::move(share));
}

void Coordinator::send_barrier() {
  phase_ = Phase::aligning;
  barrier_ = {barrier_.id + 1, stop_requested_ || unended_.empty()};
  next_barrier_ = job_->clock->now() + job_->options.barrier_interval;
  before_barrier_ = unended_;
  if (barrier_.stops) dealers_.clear();
  for (const TaskId task : unended_) {
    if (job_->runs<SourceNode>(task)) post_->instruct(task, barrier_);
  }
}

// A checkpoint has to be stored before this, for what is committed cannot be taken back.
void Coordinator::commit() {
  phase_ = Phase::committing;
  for (TaskId task = 0; task < job_->tasks.size(); ++task) {
    if (!job_->runs<Sink>(task)) continue;
    post_->instruct(task, Commit{barrier_.id});
    ++commits_awaited_;
  }
  if (commits_awaited_ == 0) post_->report(Tick{});
}

void Coordinator::shut_down() {
  phase_ = Phase::shutting_down;
  for (TaskId task = 0; task < job_->tasks.size(); ++task) post_->instruct(task, Shutdown{});
  dealers_.clear();
}

void Coordinator::finish() {
  phase_ = Phase::done;
  JobReport report{.stopped = !unended_.empty()};
  for (const auto& [where, rows] : dropped_) {
    report.dropped.push_back({job_->topology.nodes()[where.first].name, where.second, rows});
  }
  on_outcome_(error_ ? JobOutcome{std::move(*error_)} : JobOutcome{std::move(report)});
}

}  // namespace weir::actors
