#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "weir/values.hpp"

namespace weir {

/// Converts between instants and a place's wall clock. Immutable; copies are cheap.
class TimeZone {
public:
  /// UTC.
  TimeZone() = default;
  /// `Europe/Oslo`, `UTC`, `GMT+08:00` or `+08:00`. Throws if there is no such zone.
  static TimeZone named(std::string_view name);
  /// The machine's zone.
  static TimeZone local();

  const std::string& name() const { return name_; }
  /// Whether the offset never changes.
  bool is_fixed() const { return rules_ == nullptr; }

  Millis offset_at(Millis instant) const { return is_fixed() ? fixed_offset_ : look_up_offset(instant); }
  Millis to_local(Millis instant) const { return instant + offset_at(instant); }
  Timestamp to_local(Timestamp instant) const { return {to_local(instant.millis), instant.nanos}; }

  /// As in Java: a repeated reading is its earlier instant, and a skipped one moves on by the gap.
  Millis to_instant(Millis local) const;
  Timestamp to_instant(Timestamp local) const { return {to_instant(local.millis), local.nanos}; }
  /// The last instant at which the wall clock shows `local` or less.
  Millis last_instant_until(Millis local) const;

private:
  struct Rules;
  Millis look_up_offset(Millis instant) const;

  std::string name_ = "UTC";
  Millis fixed_offset_ = 0;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace weir
