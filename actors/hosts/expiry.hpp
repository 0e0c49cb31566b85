#pragma once

#include "state/state_store.hpp"
#include "weir/time_to_live.hpp"

namespace weir::actors {

/// Sweeps a task's state often enough to keep its time to live, in stretches too short to hold rows up.
class Expiry {
public:
  Expiry(TimeToLive life, StateStore& state, Millis now);

  /// When `sweep` is due.
  Millis deadline() const { return deadline_; }
  /// Call it right after `Operator::on_flush`.
  void sweep(Millis now);

private:
  StateStore* state_;
  /// An entry outlives so many sweeps, and so lasts that many periods and at most one more.
  uint8_t sweeps_;
  Millis period_;
  Millis deadline_;
};

}  // namespace weir::actors
