#pragma once

#include <memory>
#include <string>
#include <vector>

#include "actors/job_plan.hpp"
#include "actors/nodes/dialer.hpp"
#include "checkpoints/lease_mark.hpp"

namespace weir::nodes {

struct Member {
  std::string address;
  network::ConnectionPtr connection;
};

/// Workers that have spawned their tasks and reached each other. The tasks wait for their `Start`.
struct Recruits {
  /// From site 1 on.
  std::vector<Member> members;
  /// Null unless the job stores checkpoints.
  std::unique_ptr<checkpoints::LeaseMark> mark;
};

/// Finds workers for one attempt at a job, and gives each of `job.tasks` its site.
///
/// A job that stores checkpoints goes on without the nodes that cannot be reached, since it may be resuming
/// from their loss. Any other needs them all. A node that refuses the job always fails it.
Recruits recruit(actors::Network& network, actors::JobPlan& job);

}  // namespace weir::nodes
