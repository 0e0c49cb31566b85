#include "expressions/time/zone_names.hpp"

#include <array>
#include <utility>

#include "weir/error.hpp"

namespace weir {

std::optional<TimeZone> find_zone(std::string_view name) {
  try {
    return TimeZone::named(name);
  } catch (const Error&) {
    return std::nullopt;
  }
}

TimeZone zone_or_abbreviation(std::string_view name) {
  static constexpr auto abbreviations = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"ACT", "Australia/Darwin"},
      {"AET", "Australia/Sydney"},
      {"AGT", "America/Argentina/Buenos_Aires"},
      {"ART", "Africa/Cairo"},
      {"AST", "America/Anchorage"},
      {"BET", "America/Sao_Paulo"},
      {"BST", "Asia/Dhaka"},
      {"CAT", "Africa/Harare"},
      {"CNT", "America/St_Johns"},
      {"CST", "America/Chicago"},
      {"CTT", "Asia/Shanghai"},
      {"EAT", "Africa/Addis_Ababa"},
      {"ECT", "Europe/Paris"},
      {"EST", "-05:00"},
      {"HST", "-10:00"},
      {"IET", "America/Indiana/Indianapolis"},
      {"IST", "Asia/Kolkata"},
      {"JST", "Asia/Tokyo"},
      {"MIT", "Pacific/Apia"},
      {"MST", "-07:00"},
      {"NET", "Asia/Yerevan"},
      {"NST", "Pacific/Auckland"},
      {"PLT", "Asia/Karachi"},
      {"PNT", "America/Phoenix"},
      {"PRT", "America/Puerto_Rico"},
      {"PST", "America/Los_Angeles"},
      {"SST", "Pacific/Guadalcanal"},
      {"VST", "Asia/Ho_Chi_Minh"},
  });
  for (const auto& [abbreviation, full_name] : abbreviations) {
    if (name == abbreviation) return TimeZone::named(full_name);
  }
  return TimeZone::named(name);
}

}  // namespace weir
