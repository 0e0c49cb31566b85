#pragma once

#include "core/calendar.hpp"

/// Iceberg counts times in microseconds.
namespace weir::iceberg {

inline constexpr int64_t micros_per_milli = 1000;

constexpr int64_t micros_of(Timestamp time) {
  return (time.millis * micros_per_milli) + (time.nanos / (nanos_per_milli / micros_per_milli));
}

}  // namespace weir::iceberg
