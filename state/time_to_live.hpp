#pragma once

#include "weir/values.hpp"

namespace weir {

/// How long state is kept after it was last written, in processing time.
struct TimeToLive {
  Millis least;
  Millis most;

  friend bool operator==(TimeToLive, TimeToLive) = default;
};

}  // namespace weir
