#include "weir/runtime.hpp"

#include <algorithm>
#include <future>

#include <sched.h>

#include "actors/caf/actor_system.hpp"
#include "actors/memory.hpp"
#include "checkpoints/folder.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

/// Counts only those that this process may run on.
int count_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

bool is_resumable(const Node& node) {
  const auto* sink = std::get_if<Sink>(&node.task);
  return sink == nullptr || sink->resumable;
}

void tick_on_jumps(const actors::JobPlan& job, const std::weak_ptr<actors::Post>& weak) {
  job.clock->on_jump([weak, tasks = job.tasks.size()] {
    const auto post = weak.lock();
    if (!post) return;
    for (actors::TaskId task = 0; task < tasks; ++task) post->instruct(task, actors::Tick{});
    post->report(actors::Tick{});
  });
}

class LocalJob final : public JobControl {
public:
  LocalJob(std::shared_ptr<const void> threads, std::weak_ptr<actors::Post> post,
           std::shared_future<actors::JobOutcome> outcome, std::shared_ptr<const actors::JobMeter> meter)
      : threads_{std::move(threads)},
        post_{std::move(post)},
        outcome_{std::move(outcome)},
        meter_{std::move(meter)} {}

  void stop() override { tell(actors::Stop{}); }
  void cancel() override { tell(actors::Stop{.cancels = true}); }
  void checkpoint() override { tell(actors::CheckpointNow{}); }
  bool has_ended() const override {
    return outcome_.wait_for(std::chrono::seconds{0}) == std::future_status::ready;
  }
  JobMetrics metrics() const override { return meter_->read(); }

  JobReport wait() override {
    const actors::JobOutcome& outcome = outcome_.get();
    if (const auto* error = std::get_if<Error>(&outcome)) throw Error{*error};
    return std::get<JobReport>(outcome);
  }

private:
  void tell(actors::Report report) const {
    if (const auto post = post_.lock()) post->report(std::move(report));
  }

  /// The actor system, which must outlive every handle of an actor.
  std::shared_ptr<const void> threads_;
  /// Weak, because the thread of an actor lasts as long as any handle of it.
  std::weak_ptr<actors::Post> post_;
  std::shared_future<actors::JobOutcome> outcome_;
  std::shared_ptr<const actors::JobMeter> meter_;
};

}  // namespace

std::shared_ptr<const CheckpointFolder> open_checkpoint_folder(std::string_view address) {
  return std::make_shared<const CheckpointFolder>(locate(address));
}

class Runtime::Actors {
public:
  explicit Actors(RuntimeOptions options)
      : clock{std::move(options.clock)},
        system{options.threads > 0 ? options.threads : count_cores(), options.host.get()} {}

  std::shared_ptr<const Clock> clock;
  actors::ActorSystem system;
};

Runtime::Runtime(RuntimeOptions options) : actors_{std::make_shared<Actors>(std::move(options))} {}

Runtime::~Runtime() = default;

Job Runtime::spawn(Topology topology, JobOptions options) {
  if (options.max_rows == 0) throw input_error("a batch must have room for at least one row");
  if (options.barrier_interval <= 0) throw input_error("the interval between barriers must be positive");
  if (!options.memory_limit) options.memory_limit = actors::default_memory_limit();

  std::optional<CheckpointOptions>& checkpoints = options.checkpoints;
  if (checkpoints && !checkpoints->folder) throw input_error("checkpoints need a folder");
  if (checkpoints && !std::ranges::all_of(topology.nodes(), is_resumable)) checkpoints->resumable = false;

  std::vector<actors::TaskPlan> tasks = actors::plan_tasks(topology);
  const auto job = std::make_shared<const actors::JobPlan>(actors::JobPlan{
      std::move(topology), std::move(tasks), std::move(options), actors_->clock, actors_->system.threads()});
  const auto promise = std::make_shared<std::promise<actors::JobOutcome>>();
  std::shared_ptr<actors::Post> post = actors_->system.spawn(
      job, [promise](actors::JobOutcome outcome) { promise->set_value(std::move(outcome)); });
  tick_on_jumps(*job, post);
  post->report(actors::Start{});
  return Job{std::make_shared<LocalJob>(actors_, post, promise->get_future(), job->meter)};
}

const std::shared_ptr<const Clock>& Runtime::clock() const { return actors_->clock; }

}  // namespace weir
