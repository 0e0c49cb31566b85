#include "actors/hosts/expiry.hpp"

#include <algorithm>

#include "core/calendar.hpp"

namespace weir::actors {
namespace {

Millis divide_up(Millis time, int64_t parts) { return ((time - 1) / parts) + 1; }

/// As few as fit, since each walks all entries.
uint8_t sweeps_within(TimeToLive life) {
  constexpr Millis most_sweeps = 100;
  return static_cast<uint8_t>(
      std::clamp<Millis>(divide_up(life.least, std::max<Millis>(life.most - life.least, 1)), 1, most_sweeps));
}

}  // namespace

Expiry::Expiry(TimeToLive life, StateStore& state, Millis now)
    : state_{&state},
      sweeps_{sweeps_within(life)},
      period_{divide_up(life.least, sweeps_)},
      deadline_{saturating_add(now, period_)} {}

// The period counts from the end of a sweep, so that no entry is aged twice within less.
void Expiry::sweep(Millis now) {
  if (state_->sweep(sweeps_)) deadline_ = saturating_add(now, period_);
}

}  // namespace weir::actors
