#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "actors/job_plan.hpp"
#include "actors/nodes/protocol.hpp"

namespace weir::nodes {

/// One site's connections to the other sites of a job. Any thread may use it.
class Mesh {
public:
  /// Keeps nothing of `job` alive.
  explicit Mesh(const actors::JobPlan& job);

  void add(Site site, network::ConnectionPtr connection);
  /// Later messages go nowhere.
  void close();

  void send(Site site, const Message& message) const;
  /// Sends it once every worker has received what it was sent so far. Messages to different sites overtake
  /// each other otherwise.
  void send_last(Site site, const Message& message) const;

  /// Posts what has come from another site. Throws unless its receiver is a task or channel of this one.
  void deliver(actors::Envelope envelope, actors::Post& post) const;

private:
  struct Slots {
    size_t inputs;
    size_t outputs;
  };

  network::ConnectionPtr connection_to(Site site) const;
  const Slots& slots_of(actors::TaskId task) const;

  /// Of the tasks that run here.
  std::map<actors::TaskId, Slots> tasks_;
  mutable std::mutex mutex_;
  std::map<Site, network::ConnectionPtr> connections_;
};

}  // namespace weir::nodes
