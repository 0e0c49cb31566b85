#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>

#include "actors/caf/actor_system.hpp"
#include "actors/nodes/dialer.hpp"
#include "actors/nodes/mesh.hpp"

namespace weir::nodes {

/// What a worker lends to the jobs that it serves.
struct Workshop {
  actors::ActorSystem& system;
  actors::Network& network;
  network::Credentials credentials;
  int threads;
  /// How many there are.
  std::function<size_t()> count_shares;
};

/// One worker's part in one attempt at a job.
class Share : public std::enable_shared_from_this<Share> {
public:
  /// Throws if the topology or the checkpoint folder is not the coordinator's.
  Share(Assign order, Topology topology, network::ConnectionPtr coordinator, Workshop workshop);

  /// Spawns the tasks, and follows the coordinator until it hangs up or is lost. Returns when they have gone.
  void run();
  /// From any thread, while it runs.
  void add_peer(Site site, const network::ConnectionPtr& connection);

private:
  Connected connect();
  void follow_coordinator();
  void obey(Message message);
  actors::Start open(const StartFrom& start);
  void send_readings();
  void shut_down();

  void send(Site site, actors::Envelope envelope);
  void report(actors::Report report);
  bool has_its_part_of(uint64_t memory_limit) const;

  Assign order_;
  Workshop workshop_;
  network::ConnectionPtr coordinator_;
  std::shared_ptr<const actors::JobPlan> job_;
  std::vector<actors::TaskId> tasks_;
  Mesh mesh_{*job_};
  /// It keeps this share alive, until `run` lets go of it.
  std::shared_ptr<actors::Post> post_;
  /// Open while the tasks are being started.
  std::shared_ptr<const checkpoints::Checkpoint> resumed_;

  std::mutex mutex_;
  std::condition_variable task_gone_;
  size_t tasks_gone_ = 0;
};

}  // namespace weir::nodes
