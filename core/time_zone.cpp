#include "weir/time_zone.hpp"

#include <algorithm>

#include <cctz/time_zone.h>

#include "core/ascii.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/time_text.hpp"

namespace weir {
namespace {

using Instant = cctz::time_point<cctz::seconds>;

Millis to_millis(Instant instant) { return instant.time_since_epoch().count() * millis_per_second; }

std::optional<Millis> fixed_offset_of(std::string_view name) {
  for (const std::string_view prefix : {"UTC", "GMT", "UT"}) {
    if (name == prefix) return 0;
    if (name.starts_with(prefix)) return parse_utc_offset(name.substr(prefix.size()));
  }
  return parse_utc_offset(name);
}

/// The library opens a name as a path, and a name may come from the data.
bool is_region_name(std::string_view name) {
  const auto allowed = [](char c) {
    return ascii::is_letter(c) || ascii::is_digit(c) ||
           std::string_view{"/_+-"}.find(c) != std::string_view::npos;
  };
  return !name.empty() && ascii::is_upper(name.front()) && std::ranges::all_of(name, allowed);
}

}  // namespace

struct TimeZone::Rules {
  cctz::time_zone zone;

  cctz::time_zone::civil_lookup look_up(Millis local) const {
    return zone.lookup(cctz::civil_second{1970} + floor_div(local, millis_per_second));
  }
};

TimeZone TimeZone::named(std::string_view name) {
  TimeZone result;
  result.name_ = name;
  if (const std::optional<Millis> offset = fixed_offset_of(name)) {
    result.fixed_offset_ = *offset;
    return result;
  }
  cctz::time_zone zone;
  if (!is_region_name(name) || !cctz::load_time_zone(result.name_, &zone)) {
    throw input_error("unknown time zone {}", quoted_excerpt(name))
        .hint("use a name such as 'Europe/Oslo', or an offset such as 'GMT+08:00'");
  }
  result.rules_ = std::make_shared<const Rules>(Rules{zone});
  return result;
}

TimeZone TimeZone::local() {
  const cctz::time_zone zone = cctz::local_time_zone();
  TimeZone result;
  cctz::time_zone::civil_transition transition;
  if (!zone.next_transition(Instant::min(), &transition) && zone.lookup(Instant{}).offset == 0) return result;
  result.name_ = zone.name();
  result.rules_ = std::make_shared<const Rules>(Rules{zone});
  return result;
}

Millis TimeZone::look_up_offset(Millis instant) const {
  return rules_->zone.lookup(Instant{cctz::seconds{floor_div(instant, millis_per_second)}}).offset *
         millis_per_second;
}

Millis TimeZone::to_instant(Millis local) const {
  if (is_fixed()) return local - fixed_offset_;
  return to_millis(rules_->look_up(local).pre) + floor_mod(local, millis_per_second);
}

Millis TimeZone::last_instant_until(Millis local) const {
  if (is_fixed()) return local - fixed_offset_;
  const cctz::time_zone::civil_lookup found = rules_->look_up(local);
  if (found.kind == cctz::time_zone::civil_lookup::SKIPPED) return to_millis(found.trans) - 1;
  return to_millis(found.post) + floor_mod(local, millis_per_second);
}

}  // namespace weir
