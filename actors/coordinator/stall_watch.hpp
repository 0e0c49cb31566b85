#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "actors/job_plan.hpp"

namespace weir::actors {

/// Notices when a silent split keeps an operator waiting for a watermark that other splits have passed.
class StallWatch {
public:
  /// `job` must outlive the watch.
  explicit StallWatch(const JobPlan& job);

  /// What to tell the user, if anything: at most once for each source.
  std::optional<std::string> hear(SplitTimes times);

private:
  struct Waiter {
    NodeId node;
    std::set<NodeId> sources;
  };

  std::optional<std::string> blame(const Waiter& waiter);

  const JobPlan& job_;
  std::vector<Waiter> waiters_;
  std::map<TaskId, SplitTimes> latest_;
  /// Sources that have been blamed, or whose splits fall idle by themselves.
  std::set<NodeId> excused_;
};

}  // namespace weir::actors
