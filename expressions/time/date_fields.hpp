#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "expressions/time/date_pattern.hpp"
#include "weir/values.hpp"

namespace weir {

/// The fields that were read from a text, and the time that they stand for. What is missing is as on
/// 1970-01-01 at midnight.
class DateFields {
public:
  bool has(DateField field) const { return (present_ & bit(field)) != 0; }
  int64_t get(DateField field, int64_t otherwise) const {
    return has(field) ? values_[static_cast<size_t>(field)] : otherwise;
  }
  void set(DateField field, int64_t value) {
    present_ |= bit(field);
    values_[static_cast<size_t>(field)] = value;
  }

  /// As `DateTimeFormatter` resolves them: nothing if a field is out of range or contradicts the others. Only
  /// the days 29 to 31 are cut to their month, and 24:00 is the next midnight.
  std::optional<Timestamp> resolve_strictly() const;
  /// As `SimpleDateFormat` does: a field that is out of range carries into the next.
  std::optional<Timestamp> resolve_leniently() const;

private:
  static uint32_t bit(DateField field) { return 1U << static_cast<uint32_t>(field); }

  bool in_range(DateField field, int64_t lowest, int64_t highest) const;
  std::optional<int64_t> strict_date() const;
  std::optional<int64_t> lenient_date() const;
  int64_t hour(bool needs_half_day) const;
  Timestamp at(int64_t date, int64_t hour) const;

  uint32_t present_ = 0;
  std::array<int64_t, static_cast<size_t>(DateField::zone_name) + 1> values_;
};

}  // namespace weir
