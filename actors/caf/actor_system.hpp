#pragma once

#include <functional>
#include <memory>

#include <caf/fwd.hpp>

#include "actors/coordinator/coordinator.hpp"

namespace weir::actors {

/// `wanted`, or if that is 0, one for each core that this process may run on.
int count_threads(int wanted);

/// CAF's threads. Destroying it waits for all actors.
class ActorSystem {
public:
  /// With a `host`, it starts no threads, and waits for no actors.
  ActorSystem(int threads, const HostSystem* host);
  ActorSystem(const ActorSystem&) = delete;
  ActorSystem& operator=(const ActorSystem&) = delete;
  ActorSystem(ActorSystem&&) = delete;
  ActorSystem& operator=(ActorSystem&&) = delete;
  ~ActorSystem();

  int threads() const;

  /// Spawns those of a job's actors that run at this site. They wait until the coordinator is sent `Start`.
  /// `courier` takes the messages for other sites.
  std::shared_ptr<Post> spawn(const std::shared_ptr<const JobPlan>& job,
                              std::function<void(JobOutcome)> on_outcome, Courier courier = {});

private:
  struct Caf;
  /// Null on a host's system.
  std::unique_ptr<Caf> own_;
  caf::actor_system& system_;
};

}  // namespace weir::actors
