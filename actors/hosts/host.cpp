#include "actors/hosts/host.hpp"

#include "state/state_store.hpp"

namespace weir::actors {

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
  context_.count_dropped = [dropped = dropped_](DropReason reason, uint64_t rows) {
    (*dropped)[static_cast<size_t>(reason)] += rows;
  };
}

Host::~Host() {
  Gone gone{id_, {}, state_bytes_};
  std::ranges::copy(*dropped_, gone.dropped.begin());
  post_->report(gone);
}

void Host::receive(Shutdown shutdown) {
  if (shutdown.measures_state) state_bytes_ = state_->memory_bytes();
  done_ = true;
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
