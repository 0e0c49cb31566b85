#include "actors/caf/scheduler.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/policy/unprofiled.hpp>
#include <caf/scheduler/coordinator.hpp>

namespace weir::actors {
namespace {

class ReadyActors {
public:
  explicit ReadyActors(caf::scheduler::abstract_coordinator* scheduler) : scheduler_{scheduler} {}

  void push(caf::resumable* actor) {
    Ready ready{actor};
    if (const auto* known = dynamic_cast<Partitioned*>(actor))
      ready = {actor, known->partition % scheduler_->num_workers(), known->job, known->gives_way};
    {
      const std::scoped_lock lock{mutex_};
      queue_.push_back(ready);
    }
    not_empty_.notify_one();
  }

  /// The actor that has waited longest of those that suit `thread` and do not give way, or else of all.
  caf::resumable* pop(size_t thread) {
    std::unique_lock lock{mutex_};
    not_empty_.wait(lock, [this] { return !queue_.empty(); });
    auto chosen = std::ranges::find_if(
        queue_, [&](Ready& ready) { return ready.suits(thread) && !gives_way(ready, thread); });
    if (chosen == queue_.end()) chosen = queue_.begin();
    caf::resumable* actor = chosen->actor;
    queue_.erase(chosen);
    return actor;
  }

  void drain(auto visit) {
    const std::scoped_lock lock{mutex_};
    for (; !queue_.empty(); queue_.pop_front()) visit(queue_.front().actor);
  }

private:
  struct Ready {
    caf::resumable* actor;
    std::optional<size_t> thread;
    const void* job = nullptr;
    bool gives_way = false;
    int turns_given = 0;

    bool suits(size_t other) const { return thread.value_or(other) == other; }
  };

  /// Only so often, so that one busy branch of a job does not keep another from its input.
  bool gives_way(Ready& ready, size_t thread) const {
    constexpr int most_turns = 256;
    const auto goes_first = [&](const Ready& other) {
      return other.job == ready.job && !other.gives_way && other.suits(thread);
    };
    return ready.gives_way && std::ranges::any_of(queue_, goes_first) && ready.turns_given++ < most_turns;
  }

  caf::scheduler::abstract_coordinator* scheduler_;
  std::mutex mutex_;
  std::condition_variable not_empty_;
  std::deque<Ready> queue_;
};

/// What CAF asks of a scheduling policy.
struct Policy : caf::policy::unprofiled {
  using coordinator_data = ReadyActors;
  using worker_data = caf::scheduler::abstract_coordinator*;

  static void central_enqueue(auto* scheduler, caf::resumable* actor) { d(scheduler).push(actor); }
  static void external_enqueue(auto* worker, caf::resumable* actor) { d(worker->parent()).push(actor); }
  static void internal_enqueue(auto* worker, caf::resumable* actor) { external_enqueue(worker, actor); }
  static void resume_job_later(auto* worker, caf::resumable* actor) { external_enqueue(worker, actor); }
  static caf::resumable* dequeue(auto* worker) { return d(worker->parent()).pop(worker->id()); }
  static void foreach_resumable(auto* /*worker*/, auto /*visit*/) {}
  static void foreach_central_resumable(auto* scheduler, auto visit) { d(scheduler).drain(visit); }
};

}  // namespace

void configure_scheduler(caf::actor_system_config& config, int threads) {
  config.set("scheduler.max-threads", threads);
  config.set("scheduler.max-throughput", 1);
  config.module_factories.emplace_back(
      [](caf::actor_system& system) { return new caf::scheduler::coordinator<Policy>{system}; });
}

}  // namespace weir::actors
