#pragma once

#include <memory>

#include "core/settings.hpp"
#include "weir/clock.hpp"

namespace weir {

/// What the expressions of one statement depend on, besides their arguments.
struct ExprContext {
  Settings settings;
  std::shared_ptr<const Clock> clock;
  /// When the statement started.
  Millis start_time = 0;
};

}  // namespace weir
