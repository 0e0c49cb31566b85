#pragma once

#include <memory>
#include <set>
#include <vector>

#include "actors/envelope.hpp"
#include "actors/memory.hpp"
#include "actors/meters.hpp"
#include "actors/threads_at_work.hpp"
#include "weir/runtime.hpp"

namespace weir::actors {

struct InputChannel {
  Link sender;
  Port port;
};

/// An edge of the topology, as one sending partition sees it.
struct OutputEdge {
  /// The columns that choose one of `receivers`. Unset: each of them gets every row.
  std::optional<std::vector<int>> key;
  std::vector<Link> receivers;
};

struct TaskPlan {
  NodeId node;
  int partition;
  std::vector<InputChannel> inputs;
  /// Slots count through the receivers of all edges.
  std::vector<OutputEdge> outputs;
  Site site = coordinator_site;
};

Slot count_output_slots(const TaskPlan& task);

/// Whether its tasks must run in the process that spawned the job.
bool is_local(const Node& node);

/// One task for each partition of each node, in the order of the nodes, with the channels between them.
std::vector<TaskPlan> plan_tasks(const Topology& topology);

/// `readers`, and the tasks that get no input but theirs.
std::set<TaskId> with_dependents(const std::vector<TaskPlan>& tasks, std::set<TaskId> readers);

/// What all the actors of a job know. Only what its meter and its watches hold changes.
struct JobPlan {
  Topology topology;
  std::vector<TaskPlan> tasks;
  JobOptions options;
  std::shared_ptr<const Clock> clock;
  int threads = 1;
  /// This process, and how many the partitions of a node are dealt to.
  Site here = coordinator_site;
  size_t workers = 1;
  /// Returns once this process is sure that no later attempt at the job has begun, or throws.
  std::function<void()> await_lease = [] {};
  std::shared_ptr<JobMeter> meter = std::make_shared<JobMeter>(topology, options.checkpoints.has_value());
  std::shared_ptr<ThreadsAtWork> threads_at_work = std::make_shared<ThreadsAtWork>();
  std::shared_ptr<MemoryWatch> memory = std::make_shared<MemoryWatch>();

  const Node& node_of(TaskId task) const { return topology.nodes()[tasks[task].node]; }
  template <class Kind>
  bool runs(TaskId task) const {
    return std::holds_alternative<Kind>(node_of(task).task);
  }
};

}  // namespace weir::actors
