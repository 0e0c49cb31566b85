#pragma once

#include <functional>
#include <memory>

#include "actors/coordinator/coordinator.hpp"

namespace weir::actors {

/// CAF's threads. Destroying it waits for all actors.
class ActorSystem {
public:
  explicit ActorSystem(int threads);
  ActorSystem(const ActorSystem&) = delete;
  ActorSystem& operator=(const ActorSystem&) = delete;
  ActorSystem(ActorSystem&&) = delete;
  ActorSystem& operator=(ActorSystem&&) = delete;
  ~ActorSystem();

  /// Spawns a job's actors, which wait until the coordinator is sent `Start`.
  std::shared_ptr<Post> spawn(const std::shared_ptr<const JobPlan>& job,
                              std::function<void(JobOutcome)> on_outcome);

private:
  struct Caf;
  std::unique_ptr<Caf> caf_;
};

}  // namespace weir::actors
