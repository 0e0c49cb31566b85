#pragma once

#include <cstdint>

#include "core/calendar.hpp"

namespace weir {

/// How far from 1970 a date or a time may be: within what `to_civil` takes, and far from overflow.
inline constexpr int64_t max_years = 30'000;
inline constexpr int64_t max_days = max_years * 365;
inline constexpr Millis max_millis = max_days * millis_per_day;

}  // namespace weir
