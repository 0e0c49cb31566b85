#include "actors/coordinator/coordinator.hpp"

#include "actors/hosts/host.hpp"
#include "actors/memory.hpp"

namespace weir::actors {
namespace {

std::vector<JobReport::Dropped> dropped_rows(const JobMetrics& metrics) {
  std::vector<JobReport::Dropped> dropped;
  for (const NodeMetrics& node : metrics.nodes) {
    const auto rows = node.total().rows_dropped;
    for (size_t reason = 0; reason < rows.size(); ++reason) {
      if (rows[reason] > 0) dropped.push_back({node.name, static_cast<DropReason>(reason), rows[reason]});
    }
  }
  return dropped;
}

}  // namespace

Coordinator::Coordinator(std::shared_ptr<const JobPlan> job, std::shared_ptr<Post> post,
                         std::function<void(JobOutcome)> on_outcome)
    : job_{std::move(job)}, post_{std::move(post)}, on_outcome_{std::move(on_outcome)} {
  next_barrier_ = job_->clock->now() + job_->options.barrier_interval;
}

void Coordinator::receive(const Start& /*start*/) {
  if (job_->options.checkpoints) {
    checkpointer_.emplace(*job_, post_, [this](const std::string& text) { receive(Notice{text}); });
    barrier_.id = checkpointer_->last_number();
    awaits_first_checkpoint_ = checkpointer_->has_new_nodes();
  }
  phase_ = Phase::running;
  // Receivers come after their senders, and must have started before anything is sent to them.
  for (TaskId task = job_->tasks.size(); task-- > 0;) {
    unended_.insert(task);
    post_->instruct(task, checkpointer_ ? checkpointer_->start_of(job_->tasks[task].node) : Start{});
  }
  for (const TaskId task : unended_) {
    const auto* source = std::get_if<SourceNode>(&job_->node_of(task).task);
    if (source == nullptr || job_->tasks[task].partition != 0) continue;
    SplitDealer& dealer = dealers_.try_emplace(task, *source, make_context(*job_, task, post_)).first->second;
    if (const auto* stored = checkpointer_ ? checkpointer_->stored(job_->tasks[task].node) : nullptr)
      dealer.resume(*stored);
  }
}

void Coordinator::receive(Stop stop) {
  stop_requested_ = true;
  drain_requested_ = drain_requested_ || stop.drains;
  if (!stop.cancels || phase_ == Phase::shutting_down) return;
  cancelled_ = true;
  shut_down();
}

void Coordinator::receive(const Saved& saved) {
  if (phase_ == Phase::shutting_down) return;
  checkpointer_->add(saved);
  saved_bytes_ += saved.block.records.size();
  post_->instruct(saved.task, Written{});
}

void Coordinator::receive(Passed passed) {
  before_barrier_.erase(passed.task);
  keep_for_joint_commit(passed.task, passed.standing, barrier_.id);
  if (checkpointer_) checkpointer_->add(std::move(passed));
}

// An end that comes too late to be committed must not make the job count as finished.
void Coordinator::receive(Ended ended) {
  if (phase_ == Phase::shutting_down) return;
  unended_.erase(ended.task);
  const bool has_passed = before_barrier_.erase(ended.task) == 0 && phase_ == Phase::aligning;
  ending_.erase(ended.task);
  const bool is_for_this_barrier = phase_ == Phase::aligning && !has_passed;
  keep_for_joint_commit(ended.task, ended.standing, barrier_.id + (is_for_this_barrier ? 0 : 1));
  // A source whose readers have all ended needs no more splits.
  const TaskId first = ended.task - job_->tasks[ended.task].partition;
  const auto next = unended_.lower_bound(first);
  const bool was_last = next == unended_.end() || job_->tasks[*next].node != job_->tasks[first].node;
  if (was_last && dealers_.contains(first)) dealers_.at(first).stop_looking();
  if (checkpointer_) checkpointer_->add(std::move(ended), has_passed);
}

// The error waits until each task has told how much state it has.
void Coordinator::receive(OverMemoryLimit alarm) {
  if (phase_ == Phase::shutting_down) return;
  passed_memory_limit_ = alarm.limit;
  shut_down();
}

void Coordinator::receive(const Notice& notice) const {
  if (job_->options.on_notice) job_->options.on_notice(notice.text);
}

void Coordinator::receive(SplitTimes times) {
  if (std::optional<std::string> text = stalls_.hear(std::move(times))) receive(Notice{std::move(*text)});
}

void Coordinator::receive(Gone gone) {
  --tasks_alive_;
  job_->meter->task(gone.task).replace(std::move(gone.metrics));
}

// The end of all input is a barrier too, which every task has passed already.
void Coordinator::work() {
  if (phase_ == Phase::committing && commits_awaited_ == 0) {
    phase_ = Phase::running;
    awaits_first_checkpoint_ = false;
    if (barrier_.stops) shut_down();
  }
  deal_splits();
  if (!awaits_first_checkpoint_ && phase_ != Phase::shutting_down) deliver_splits();
  if (phase_ == Phase::running) send_barrier_if_due();
  if (phase_ == Phase::aligning && before_barrier_.empty()) commit();
  if (phase_ == Phase::shutting_down && tasks_alive_ == 0) finish();
}

std::optional<Millis> Coordinator::deadline() const {
  std::optional<Millis> deadline;
  if (phase_ == Phase::running && is_resumable()) deadline = next_barrier_;
  for (const auto& [task, dealer] : dealers_) deadline = earlier(deadline, dealer.next_round());
  return deadline;
}

void Coordinator::fail(Error error) {
  if (!error_) error_ = std::move(error);
  if (phase_ != Phase::shutting_down) shut_down();
}

void Coordinator::keep_for_joint_commit(TaskId task, const Standing& standing, BarrierId barrier) {
  if (standing.commits_jointly && !standing.prepared.empty())
    joint_commits_[barrier][task - job_->tasks[task].partition].push_back(standing.prepared);
}

void Coordinator::deal_splits() {
  for (auto& [first_reader, dealer] : dealers_) {
    if (!dealer.next_round() || *dealer.next_round() > job_->clock->now()) continue;
    TaskId reader = first_reader;
    for (Splits& share : dealer.deal()) {
      if (checkpointer_) checkpointer_->add(job_->tasks[reader].node, share.splits);
      undelivered_.emplace_back(reader++, std::move(share));
    }
  }
}

// Until it ends, a reader with no splits holds the watermark back. The others wait for that, or else a race
// would decide which rows of a single split are late.
void Coordinator::deliver_splits() {
  std::set<TaskId> empty_handed;
  for (auto& [reader, share] : std::exchange(undelivered_, {})) {
    if (share.splits.empty() && !share.more_may_follow) {
      empty_handed.insert(reader);
      post_->instruct(reader, std::move(share));
    } else {
      undelivered_.emplace_back(reader, std::move(share));
    }
  }
  for (const TaskId task : with_dependents(job_->tasks, std::move(empty_handed))) {
    if (unended_.contains(task)) ending_.insert(task);
  }
  if (!ending_.empty()) return;
  for (auto& [reader, share] : std::exchange(undelivered_, {})) post_->instruct(reader, std::move(share));
}

void Coordinator::send_barrier_if_due() {
  const bool is_at_an_end = awaits_first_checkpoint_ || unended_.empty();
  if (is_at_an_end || (is_resumable() && (stop_requested_ || next_barrier_ <= job_->clock->now()))) {
    send_barrier();
  } else if (stop_requested_) {
    shut_down();
  }
}

void Coordinator::send_barrier() {
  phase_ = Phase::aligning;
  barrier_ = {barrier_.id + 1, stop_requested_ || unended_.empty(), drain_requested_};
  barrier_sent_at_ = job_->clock->now();
  next_barrier_ = barrier_sent_at_ + job_->options.barrier_interval;
  before_barrier_ = unended_;
  if (barrier_.stops) {
    for (auto& [first_reader, dealer] : dealers_) dealer.stop_looking();
  }
  for (const TaskId task : unended_) {
    if (job_->runs<SourceNode>(task)) post_->instruct(task, barrier_);
  }
}

// A checkpoint has to be stored before this, for what is committed cannot be taken back.
void Coordinator::commit() {
  if (checkpointer_) {
    checkpointer_->publish([this](NodeId node, const checkpoints::NodeRecord& stored) {
      for (auto& [first_reader, dealer] : dealers_) {
        if (job_->tasks[first_reader].node == node) dealer.on_checkpoint(stored);
      }
    });
    job_->meter->count_checkpoint(barrier_sent_at_, job_->clock->now(), std::exchange(saved_bytes_, 0));
  }
  phase_ = Phase::committing;
  for (TaskId task = 0; task < job_->tasks.size(); ++task) {
    if (!job_->runs<Sink>(task)) continue;
    post_->instruct(task, Commit{barrier_.id, std::move(joint_commits_[barrier_.id][task])});
    ++commits_awaited_;
  }
  joint_commits_.erase(barrier_.id);
  if (commits_awaited_ == 0) post_->report(Tick{});
}

void Coordinator::shut_down() {
  phase_ = Phase::shutting_down;
  for (TaskId task = 0; task < job_->tasks.size(); ++task) post_->instruct(task, Shutdown{});
  dealers_.clear();
}

void Coordinator::finish() {
  phase_ = Phase::done;
  checkpointer_.reset();
  job_->meter->finish();
  const JobMetrics metrics = job_->meter->read();
  if (passed_memory_limit_ && !error_) error_ = memory_error(*passed_memory_limit_, metrics);
  JobReport report{.stopped = cancelled_ || !unended_.empty(), .dropped = dropped_rows(metrics)};
  on_outcome_(error_ ? JobOutcome{std::move(*error_)} : JobOutcome{std::move(report)});
}

}  // namespace weir::actors
