#pragma once

#include <optional>
#include <string_view>

#include "weir/time_zone.hpp"

namespace weir {

/// As `TimeZone::named`, with nothing in place of an error.
std::optional<TimeZone> find_zone(std::string_view name);

/// As `TimeZone::named`, with the three-letter names of `java.util.TimeZone` too.
TimeZone zone_or_abbreviation(std::string_view name);

}  // namespace weir
