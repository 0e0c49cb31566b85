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

}  // namespace

std::shared_ptr<const CheckpointFolder> open_checkpoint_folder(std::string_view address) {
  return std::make_shared<const CheckpointFolder>(locate(address));
}

class Job::Handle {
public:
  Handle(std::shared_ptr<actors::Post> post, std::shared_future<actors::JobOutcome> outcome,
         std::shared_ptr<const actors::JobMeter> meter)
      : post_{std::move(post)}, outcome_{std::move(outcome)}, meter_{std::move(meter)} {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  Handle(Handle&&) = delete;
  Handle& operator=(Handle&&) = delete;
  ~Handle() {
    stop();
    outcome_.wait();
  }

  void stop() const { post_->report(actors::Stop{}); }
  void checkpoint() const { post_->report(actors::CheckpointNow{}); }
  const actors::JobOutcome& wait() const { return outcome_.get(); }
  JobMetrics metrics() const { return meter_->read(); }

private:
  std::shared_ptr<actors::Post> post_;
  std::shared_future<actors::JobOutcome> outcome_;
  std::shared_ptr<const actors::JobMeter> meter_;
};

Job::Job(std::unique_ptr<Handle> handle) : handle_{std::move(handle)} {}
Job::Job(Job&&) noexcept = default;
Job& Job::operator=(Job&&) noexcept = default;
Job::~Job() = default;

void Job::stop() const { handle_->stop(); }

void Job::checkpoint() const { handle_->checkpoint(); }

JobReport Job::wait() const {
  const actors::JobOutcome& outcome = handle_->wait();
  if (const auto* error = std::get_if<Error>(&outcome)) throw Error{*error};
  return std::get<JobReport>(outcome);
}

JobMetrics Job::metrics() const { return handle_->metrics(); }

class Runtime::Actors {
public:
  explicit Actors(RuntimeOptions options)
      : threads{options.threads > 0 ? options.threads : count_cores()}, clock{std::move(options.clock)} {}

  int threads;
  std::shared_ptr<const Clock> clock;
  actors::ActorSystem system{threads};
};

Runtime::Runtime(RuntimeOptions options) : actors_{std::make_unique<Actors>(std::move(options))} {}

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
      std::move(topology), std::move(tasks), std::move(options), actors_->clock, actors_->threads});
  const auto promise = std::make_shared<std::promise<actors::JobOutcome>>();
  std::shared_ptr<actors::Post> post = actors_->system.spawn(
      job, [promise](actors::JobOutcome outcome) { promise->set_value(std::move(outcome)); });
  tick_on_jumps(*job, post);
  post->report(actors::Start{});
  return Job{std::make_unique<Job::Handle>(std::move(post), promise->get_future(), job->meter)};
}

const std::shared_ptr<const Clock>& Runtime::clock() const { return actors_->clock; }

}  // namespace weir
