#include "actors/hosts/host.hpp"

#include "state/state_store.hpp"
#include "weir/dead_letter.hpp"

namespace weir::actors {
namespace {

constexpr Millis survey_interval = 250;

void measure(const StateStore& state, TaskMetrics& metrics) {
  metrics.state_entries = state.entry_count();
  metrics.state_bytes = state.memory_bytes();
  metrics.peak_state_bytes = std::max(metrics.peak_state_bytes, metrics.state_bytes);
}

}  // namespace

TaskContext make_context(const JobPlan& job, TaskId task, const std::shared_ptr<Post>& post) {
  const std::weak_ptr<Post> weak = post;
  return {
      .partition = job.tasks[task].partition,
      .parallelism = job.node_of(task).parallelism,
      .max_rows = job.options.max_rows,
      .clock = job.clock,
      .count_dropped = [](DropReason, uint64_t) {},
      .notify =
          [weak](std::string text) {
            if (const auto alive = weak.lock()) alive->report(Notice{std::move(text)});
          },
      .wake =
          [weak, task] {
            if (const auto alive = weak.lock()) alive->instruct(task, Wake{});
          },
  };
}

Host::Host(std::shared_ptr<const JobPlan> job, TaskId id, std::shared_ptr<Post> post)
    : job_{std::move(job)},
      id_{id},
      post_{std::move(post)},
      state_{std::make_unique<StateStore>()},
      context_{make_context(*job_, id_, post_)} {
  context_.state = state_.get();
  context_.count_dropped = [meter = job_->meter, id](DropReason reason, uint64_t rows) {
    meter->task(id).update(
        [&](TaskMetrics& metrics) { metrics.rows_dropped[static_cast<size_t>(reason)] += rows; });
  };
  if (const auto& box = job_->options.dead_letters)
    context_.keep_dropped = std::bind_front(&DeadLetterBox::add, box, node().name);
}

Host::~Host() {
  TaskMetrics metrics = meter().read();
  measure(*state_, metrics);
  post_->report(Gone{id_, std::move(metrics)});
}

void Host::work() {
  meter().set_busy(true);
  advance();
  meter().set_busy(false);
  if (!next_survey_) {
    next_survey_ = now() + survey_interval;
  } else if (*next_survey_ <= now()) {
    take_survey();
  }
}

std::optional<Millis> Host::deadline() const { return earlier(next_step(), next_survey_); }

void Host::take_survey() {
  next_survey_.reset();
  meter().update([this](TaskMetrics& metrics) {
    measure(*state_, metrics);
    survey(metrics);
  });
}

// The rows before a checkpoint are not read again, so their dead letters must be safe before it is stored.
void Host::report_barrier(Standing standing) {
  if (job_->options.dead_letters) job_->options.dead_letters->flush();
  post_->report(Passed{id_, std::move(standing)});
}

void Host::report_end(Standing standing) {
  if (job_->options.dead_letters) job_->options.dead_letters->flush();
  take_survey();
  meter().update([](TaskMetrics& metrics) { metrics.ended = true; });
  post_->report(Ended{id_, std::move(standing)});
}

void Host::fail(Error error) {
  post_->report(Failed{std::move(error)});
  done_ = true;
}

bool Host::take_timer(const Task& task) {
  if (std::exchange(woken_, false)) return true;
  const std::optional<Millis> timer = task.next_timer();
  return timer && *timer <= now();
}

}  // namespace weir::actors
