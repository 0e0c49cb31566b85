#pragma once

#include <cmath>
#include <limits>

namespace weir {

/// The one NaN that stands for all of them in keys, which are compared by their bits.
inline double canonical(double value) {
  return std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value;
}

}  // namespace weir
