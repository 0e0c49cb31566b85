#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "weir/type.hpp"
#include "weir/values.hpp"

/// The ways in which text formats spell values, beyond SQL's own. Spaces around a value are ignored.
namespace weir {

enum class DateOrder : uint8_t { year_first, day_first, month_first };

struct Spelling {
  /// For every type but text and bytes.
  bool empty_is_null = false;
  /// Numbers have a comma for their point, and may not have a point.
  bool decimal_comma = false;
  /// Of dates that do not start with a four-digit year.
  DateOrder date_order = DateOrder::year_first;
};

std::optional<bool> read_boolean(std::string_view text);
/// Also takes a fraction of zeros.
std::optional<int64_t> read_integer(std::string_view text, const Spelling& spelling);
/// `text` as the parsers of numbers take it, possibly in `scratch`; empty if it is ambiguous.
std::string_view plain_number(std::string_view text, const Spelling& spelling, std::string& scratch);
std::optional<int64_t> read_date(std::string_view text, const Spelling& spelling);
std::optional<Millis> read_time(std::string_view text, int precision);
/// A TIMESTAMP_LTZ needs an offset from UTC, and a TIMESTAMP must have none.
std::optional<Timestamp> read_timestamp(std::string_view text, const Type& type, const Spelling& spelling);

/// What to do about `text`, which is no value of `type`; empty if there is nothing to say.
std::string spelling_hint(std::string_view text, const Type& type, const Spelling& spelling);

}  // namespace weir
