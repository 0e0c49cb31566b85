#include "actors/job_plan.hpp"

#include <algorithm>

namespace weir::actors {
namespace {

/// The partitions that the partition `sender` may send to.
Selection reachable(Routing::Rule rule, int sender, int parallelism) {
  if (rule == Routing::Rule::forward) return Selection::range(sender % parallelism, 1);
  return Selection::all(rule == Routing::Rule::to_one ? 1 : parallelism);
}

void connect(std::vector<TaskPlan>& tasks, TaskId sender, const Input& input, TaskId first_receiver,
             int parallelism) {
  OutputEdge edge;
  Slot slot = count_output_slots(tasks[sender]);
  for (const RowIndex partition : reachable(input.routing.rule, tasks[sender].partition, parallelism)) {
    const TaskId receiver = first_receiver + partition;
    edge.receivers.push_back({receiver, tasks[receiver].inputs.size()});
    tasks[receiver].inputs.push_back({{sender, slot++}, input.port});
  }
  if (input.routing.rule == Routing::Rule::by_key && parallelism > 1) edge.key = input.routing.key;
  tasks[sender].outputs.push_back(std::move(edge));
}

}  // namespace

Slot count_output_slots(const TaskPlan& task) {
  Slot count = 0;
  for (const OutputEdge& edge : task.outputs) count += edge.receivers.size();
  return count;
}

bool is_local(const Node& node) {
  if (const auto* reader = std::get_if<SourceNode>(&node.task)) return reader->source.local;
  const auto* sink = std::get_if<Sink>(&node.task);
  return sink != nullptr && sink->local;
}

std::vector<TaskPlan> plan_tasks(const Topology& topology) {
  std::vector<TaskPlan> tasks;
  std::vector<TaskId> first_task;
  for (const Node& node : topology.nodes()) {
    const NodeId id = first_task.size();
    first_task.push_back(tasks.size());
    for (int partition = 0; partition < node.parallelism; ++partition) tasks.push_back({id, partition});
    for (const Input& input : node.inputs) {
      for (TaskId sender = first_task[input.from]; sender < first_task[input.from + 1]; ++sender) {
        connect(tasks, sender, input, first_task[id], node.parallelism);
      }
    }
  }
  return tasks;
}

std::set<TaskId> with_dependents(const std::vector<TaskPlan>& tasks, std::set<TaskId> readers) {
  if (readers.empty()) return readers;
  const auto is_theirs = [&](const InputChannel& input) { return readers.contains(input.sender.task); };
  for (TaskId task = 0; task < tasks.size(); ++task) {
    if (!tasks[task].inputs.empty() && std::ranges::all_of(tasks[task].inputs, is_theirs))
      readers.insert(task);
  }
  return readers;
}

}  // namespace weir::actors
