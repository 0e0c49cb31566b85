#pragma once

#include <functional>
#include <memory>

#include "weir/values.hpp"

namespace weir {

/// Processing time. Tests bring a clock of their own, so that they need not sleep. Thread-safe.
class Clock {
public:
  virtual ~Clock() = default;

  virtual Millis now() const = 0;
  /// A clock that moves by itself never calls `wake`. One that is set by hand calls it after each step.
  virtual void on_jump(const std::function<void()>& /*wake*/) const {}
};

std::shared_ptr<const Clock> system_clock();

}  // namespace weir
