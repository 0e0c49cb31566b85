#pragma once

#include <optional>

#include "weir/time_to_live.hpp"

namespace weir::plan {

struct PlanOptions {
  static constexpr int latest_version = 2;

  /// Of the state that no hint, window or watermark bounds.
  std::optional<TimeToLive> time_to_live;
  /// Whether to make the rewrites that only save work.
  bool optimizes = true;
  /// Rises when some job comes to keep other state. Earlier ones are for the checkpoints that they wrote.
  int version = latest_version;
};

}  // namespace weir::plan
