#include "actors/caf/actor_system.hpp"

#include <csignal>

#include <caf/scheduler/abstract_coordinator.hpp>
#include <caf/thread_hook.hpp>
#include <sched.h>

#include "actors/caf/decoder_pool.hpp"
#include "actors/caf/role_actor.hpp"
#include "actors/caf/thread_check.hpp"
#include "actors/hosts/operator_host.hpp"
#include "actors/hosts/sink_host.hpp"
#include "actors/hosts/source_host.hpp"
#include "weir/caf.hpp"

namespace weir::actors {
namespace {

template <class Host, class... Messages>
using HostActor = RoleActor<Host, Start, Tick, Wake, Shutdown, Messages...>;
template <class Host, class... Messages>
using ConsumerActor = HostActor<Host, OnChannel<Changes>, OnChannel<Watermark>, OnChannel<Idle>,
                                OnChannel<Barrier>, OnChannel<End>, Messages...>;

using SourceActor = HostActor<SourceHost, OnChannel<Credit>, OnChannel<Unwanted>, Splits, Decoded, Barrier>;
using OperatorActor = ConsumerActor<OperatorHost, OnChannel<Credit>, OnChannel<Unwanted>, Written>;
using SinkActor = ConsumerActor<SinkHost, Commit>;
using CoordinatorActor = RoleActor<Coordinator, Start, Tick, Stop, CheckpointNow, Saved, Passed, Ended,
                                   Committed, OverMemoryLimit, Failed, Notice, SplitTimes, Gone>;

/// One task's actor, under each interface that it has.
struct Address {
  ActorOf<Start, Tick, Wake, Shutdown> host;
  ActorOf<OnChannel<Changes>, OnChannel<Watermark>, OnChannel<Idle>, OnChannel<Barrier>, OnChannel<End>>
      consumer;
  ActorOf<OnChannel<Credit>, OnChannel<Unwanted>> producer;
  ActorOf<Splits, Decoded, Barrier> source;
  ActorOf<Written> stateful;
  ActorOf<Commit> sink;

  template <class Message>
  void instruct(Message message) const {
    send_to(host, std::move(message));
  }
  void instruct(Shutdown shutdown) const { send_urgently_to(host, shutdown); }
  void instruct(Splits splits) const { send_to(source, std::move(splits)); }
  void instruct(Barrier barrier) const { send_to(source, barrier); }
  void instruct(Written written) const { send_to(stateful, written); }
  void instruct(Commit commit) const { send_to(sink, std::move(commit)); }
};

template <class Handle, class Variant>
void send_on_channel(const Handle& receiver, Slot slot, Variant& message) {
  std::visit([&]<class Content>(
                 Content& content) { send_to(receiver, OnChannel<Content>{slot, std::move(content)}); },
             message);
}

/// Whether its tasks have a thread each.
bool blocks(const Node& node) {
  if (const auto* reader = std::get_if<SourceNode>(&node.task)) return reader->source.blocks;
  const auto* sink = std::get_if<Sink>(&node.task);
  return sink != nullptr ? sink->blocks : std::get<OperatorNode>(node.task).blocks;
}

/// The roles own this and it holds their actors, a cycle that ends as each actor destroys its role.
class ActorPost final : public Post, public std::enable_shared_from_this<ActorPost> {
public:
  ActorPost(caf::actor_system& system, const JobPlan& job, Courier courier)
      : system_{system},
        here_{job.here},
        courier_{std::move(courier)},
        decoders_{std::make_shared<DecoderPool>(system, &job, job.threads_at_work)} {
    for (const TaskPlan& task : job.tasks) {
      sites_.push_back(task.site);
      homes_.push_back(static_cast<size_t>(task.partition) / job.workers);
    }
  }

  void spawn(const std::shared_ptr<const JobPlan>& job, std::function<void(JobOutcome)> on_outcome) {
    size_t threads = here_ == coordinator_site ? 1 : 0;
    for (TaskId task = 0; task < job->tasks.size(); ++task)
      threads += !is_far(task) && blocks(job->node_of(task)) ? 1 : 0;
    require_threads(threads);

    if (here_ == coordinator_site) {
      coordinator_ = spawn_actor<CoordinatorActor>(
          std::make_unique<Coordinator>(job, shared_from_this(), std::move(on_outcome)), *job, true);
    }
    for (TaskId task = 0; task < job->tasks.size(); ++task)
      tasks_.push_back(is_far(task) ? Address{} : spawn_host(job, task));
  }

  void send_down(Link to, Element element) override {
    if (is_far(to.task)) return courier_(sites_[to.task], Down{to, std::move(element)});
    send_on_channel(tasks_[to.task].consumer, to.slot, element);
  }
  void send_up(Link to, Feedback feedback) override {
    if (is_far(to.task)) return courier_(sites_[to.task], Up{to, feedback});
    send_on_channel(tasks_[to.task].producer, to.slot, feedback);
  }
  void instruct(TaskId task, Instruction instruction) override {
    if (is_far(task)) return courier_(sites_[task], ToTask{task, std::move(instruction)});
    std::visit([&](auto& message) { tasks_[task].instruct(std::move(message)); }, instruction);
  }
  void report(Report report) override {
    if (here_ != coordinator_site) return courier_(coordinator_site, std::move(report));
    std::visit([&](auto& message) { send_to(coordinator_, std::move(message)); }, report);
  }
  void decode_aside(TaskId task, std::function<Decoded()> decode) override {
    decoders_->decode(std::move(decode), tasks_[task].source, homes_[task]);
  }
  bool is_far(TaskId task) const override { return sites_[task] != here_; }

private:
  template <class Actor, class Played>
  Actor::Handle spawn_actor(std::unique_ptr<Played> role, const JobPlan& job, bool detached,
                            Partitioned home = {}) {
    if (detached) return system_.spawn<Actor, caf::detached>(std::move(role), &job, home);
    return system_.spawn<Actor>(std::move(role), &job, home);
  }

  Address spawn_host(const std::shared_ptr<const JobPlan>& job, TaskId task) {
    const auto& kind = job->node_of(task).task;
    const bool detached = blocks(job->node_of(task));
    const std::shared_ptr<Post> post = shared_from_this();
    const Partitioned home{homes_[task], job.get()};
    if (std::holds_alternative<SourceNode>(kind)) {
      const auto actor =
          spawn_actor<SourceActor>(std::make_unique<SourceHost>(job, task, post), *job, detached, home);
      return {.host = actor, .producer = actor, .source = actor};
    }
    if (std::holds_alternative<Sink>(kind)) {
      const auto actor =
          spawn_actor<SinkActor>(std::make_unique<SinkHost>(job, task, post), *job, detached, home);
      return {.host = actor, .consumer = actor, .sink = actor};
    }
    const auto actor =
        spawn_actor<OperatorActor>(std::make_unique<OperatorHost>(job, task, post), *job, detached, home);
    return {.host = actor, .consumer = actor, .producer = actor, .stateful = actor};
  }

  caf::actor_system& system_;
  Site here_;
  /// By task.
  std::vector<Site> sites_;
  /// By task: its partition, counted among those of its process.
  std::vector<size_t> homes_;
  Courier courier_;
  std::shared_ptr<DecoderPool> decoders_;
  CoordinatorActor::Handle coordinator_;
  std::vector<Address> tasks_;
};

/// Client libraries write to sockets whose other end may have gone. On these threads that is an error, and
/// no signal, whatever the program does about SIGPIPE.
struct WithoutSigpipe final : caf::thread_hook {
  void init(caf::actor_system& /*system*/) override {}
  void thread_started() override {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  }
  void thread_terminates() override {}
};

struct Config : caf::actor_system_config {
  explicit Config(int threads) {
    configure_scheduler(*this, threads);
    add_thread_hook<WithoutSigpipe>();
  }
};

}  // namespace

int count_threads(int wanted) {
  if (wanted > 0) return wanted;
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

struct ActorSystem::Caf {
  explicit Caf(int threads) : config{threads} {}

  Config config;
  caf::actor_system system{config};
};

ActorSystem::ActorSystem(int threads, const HostSystem* host)
    : own_{host == nullptr ? std::make_unique<Caf>(threads) : nullptr},
      system_{host == nullptr ? own_->system : *host->system} {}

ActorSystem::~ActorSystem() = default;

int ActorSystem::threads() const { return static_cast<int>(system_.scheduler().num_workers()); }

std::shared_ptr<Post> ActorSystem::spawn(const std::shared_ptr<const JobPlan>& job,
                                         std::function<void(JobOutcome)> on_outcome, Courier courier) {
  auto post = std::make_shared<ActorPost>(system_, *job, std::move(courier));
  post->spawn(job, std::move(on_outcome));
  return post;
}

}  // namespace weir::actors
