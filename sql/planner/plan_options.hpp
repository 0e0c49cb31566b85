#pragma once

#include <optional>

#include "weir/time_to_live.hpp"

namespace weir::plan {

struct PlanOptions {
  /// Of the state that no hint, window or watermark bounds.
  std::optional<TimeToLive> time_to_live;
  /// Whether to make the rewrites that only save work.
  bool optimizes = true;
};

}  // namespace weir::plan
