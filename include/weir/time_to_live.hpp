#pragma once

#include <algorithm>

#include "weir/values.hpp"

namespace weir {

/// How long state is kept after it was last written, in processing time. `least` is positive.
struct TimeToLive {
  Millis least;
  Millis most;

  /// With a quarter more to spare, so that state can be erased in bulk.
  static TimeToLive at_least(Millis least) {
    return {least, least + std::min(least / 4, end_of_time - least)};
  }

  friend bool operator==(TimeToLive, TimeToLive) = default;
};

}  // namespace weir
