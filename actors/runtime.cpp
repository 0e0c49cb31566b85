#include "weir/runtime.hpp"

#include <algorithm>
#include <future>
#include <mutex>

#include "actors/caf/actor_system.hpp"
#include "actors/memory.hpp"
#include "actors/nodes/crew.hpp"
#include "actors/required_clock.hpp"
#include "actors/waiting.hpp"
#include "checkpoints/lease_mark.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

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

/// Owns a job's plan, and tells the outcome once the last actor has let go of it. So whoever has waited for a
/// job finds its checkpoint folder unlocked, and no copy of its factories left.
class PlanOwner {
public:
  explicit PlanOwner(actors::JobPlan plan) : plan_{std::move(plan)} {}
  PlanOwner(const PlanOwner&) = delete;
  PlanOwner& operator=(const PlanOwner&) = delete;
  PlanOwner(PlanOwner&&) = delete;
  PlanOwner& operator=(PlanOwner&&) = delete;
  ~PlanOwner() {
    plan_.reset();
    told_.set_value(std::move(outcome_));
  }

  actors::JobPlan& plan() { return *plan_; }
  void end(actors::JobOutcome outcome) { outcome_ = std::move(outcome); }
  std::future<actors::JobOutcome> outcome() { return told_.get_future(); }

private:
  std::optional<actors::JobPlan> plan_;
  actors::JobOutcome outcome_ = Error{"the job's actors were ended from outside"};
  std::promise<actors::JobOutcome> told_;
};

class SpawnedJob final : public JobControl {
public:
  SpawnedJob(std::shared_ptr<const void> threads, std::weak_ptr<actors::Post> post,
             std::shared_future<actors::JobOutcome> outcome, const actors::JobPlan& job)
      : threads_{std::move(threads)},
        post_{std::move(post)},
        outcome_{std::move(outcome)},
        meter_{job.meter},
        threads_at_work_{job.threads_at_work} {}

  void stop() override { tell(actors::Stop{}); }
  void drain() override { tell(actors::Stop{.drains = true}); }
  void cancel() override { tell(actors::Stop{.cancels = true}); }
  void checkpoint() override { tell(actors::CheckpointNow{}); }
  bool has_ended() const override {
    return outcome_.wait_for(std::chrono::seconds{0}) == std::future_status::ready;
  }
  bool waits_for_this_thread() const override { return threads_at_work_->include_this_thread(); }
  JobMetrics metrics() const override { return meter_->read(); }

  JobReport wait() override {
    actors::refuse_waiting_from_within(*this);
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
  std::shared_ptr<const actors::ThreadsAtWork> threads_at_work_;
};

}  // namespace

std::shared_ptr<const CheckpointFolder> open_checkpoint_folder(std::string_view address) {
  return std::make_shared<const CheckpointFolder>(locate(address));
}

class Runtime::Actors {
public:
  explicit Actors(RuntimeOptions options)
      : clock{actors::required(std::move(options.clock))},
        system{actors::count_threads(options.threads), options.host.get()} {}

  /// Started by the first job that runs on nodes.
  actors::Network& network() {
    std::call_once(network_started_, [this] { network_.emplace(); });
    return *network_;
  }

  std::shared_ptr<const Clock> clock;
  actors::ActorSystem system;

private:
  std::once_flag network_started_;
  std::optional<actors::Network> network_;
};

Runtime::Runtime(RuntimeOptions options) : actors_{std::make_shared<Actors>(std::move(options))} {}

Runtime::~Runtime() = default;

Job Runtime::spawn(Topology topology, JobOptions options) {
  if (options.max_rows == 0) throw input_error("a batch must have room for at least one row");
  if (options.barrier_interval <= 0) throw input_error("the interval between barriers must be positive");

  std::optional<CheckpointOptions>& checkpoints = options.checkpoints;
  if (checkpoints && !checkpoints->folder) throw input_error("checkpoints need a folder");
  if (checkpoints && !std::ranges::all_of(topology.nodes(), is_resumable)) checkpoints->resumable = false;

  std::vector<actors::TaskPlan> tasks = actors::plan_tasks(topology);
  const auto owner = std::make_shared<PlanOwner>(actors::JobPlan{
      std::move(topology), std::move(tasks), std::move(options), actors_->clock, actors_->system.threads()});
  const std::shared_ptr<actors::JobPlan> job{owner, &owner->plan()};
  std::shared_ptr<nodes::Crew> crew;
  if (job->options.deployment) {
    crew = std::make_shared<nodes::Crew>(nodes::recruit(actors_->network(), *job), *job);
  } else if (const auto& stored = job->options.checkpoints) {
    checkpoints::wait_out_leases(*stored->folder, stored->job);
  }
  // Each node has a default of its own.
  if (!job->options.memory_limit) job->options.memory_limit = actors::default_memory_limit();

  const auto on_outcome = [&kept_by_coordinator = *owner, crew](actors::JobOutcome outcome) {
    if (crew) crew->dismiss();
    kept_by_coordinator.end(std::move(outcome));
  };
  const std::shared_ptr<actors::Post> post =
      actors_->system.spawn(job, on_outcome, std::bind_front(&nodes::Crew::send, crew));
  tick_on_jumps(*job, post);
  post->report(actors::Start{});
  if (crew) crew->listen(post);
  return Job{std::make_shared<SpawnedJob>(actors_, post, owner->outcome(), *job)};
}

const std::shared_ptr<const Clock>& Runtime::clock() const { return actors_->clock; }

}  // namespace weir
