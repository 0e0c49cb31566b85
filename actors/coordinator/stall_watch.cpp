#include "actors/coordinator/stall_watch.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace weir::actors {

StallWatch::StallWatch(const JobPlan& job) : job_{job} {
  std::vector<std::set<NodeId>> sources_of;
  for (const Node& node : job.topology.nodes()) {
    const NodeId id = sources_of.size();
    std::set<NodeId> sources;
    for (const Input& input : node.inputs) {
      sources.insert(sources_of[input.from].begin(), sources_of[input.from].end());
    }
    if (const auto* source = std::get_if<SourceNode>(&node.task)) {
      sources.insert(id);
      if (source->event_time && source->event_time->idle_after) excused_.insert(id);
    }
    const auto* step = std::get_if<OperatorNode>(&node.task);
    if (step != nullptr && step->waits_for_watermark) waiters_.push_back({id, sources});
    sources_of.push_back(std::move(sources));
  }
}

std::optional<std::string> StallWatch::hear(SplitTimes times) {
  const TaskId task = times.task;
  latest_.insert_or_assign(task, std::move(times));
  for (const Waiter& waiter : waiters_) {
    if (std::optional<std::string> notice = blame(waiter)) return notice;
  }
  return std::nullopt;
}

std::optional<std::string> StallWatch::blame(const Waiter& waiter) {
  Millis furthest = start_of_time;
  const SplitTimes* slowest = nullptr;
  for (const auto& [task, times] : latest_) {
    if (!waiter.sources.contains(job_.tasks[task].node)) continue;
    furthest = std::max(furthest, times.furthest);
    if (times.laggard && (slowest == nullptr || times.laggard->watermark < slowest->laggard->watermark)) {
      slowest = &times;
    }
  }
  if (slowest == nullptr || slowest->laggard->watermark >= furthest) return std::nullopt;
  if (!excused_.insert(job_.tasks[slowest->task].node).second) return std::nullopt;
  return fmt::format(
      "{} is waiting for the watermark, which {} holds back because it has no new rows. To go on without "
      "silent inputs, SET 'table.exec.source.idle-timeout' = '10 s', or give the table the option "
      "'scan.watermark.idle-timeout'.",
      job_.topology.nodes()[waiter.node].name, slowest->laggard->description);
}

}  // namespace weir::actors
