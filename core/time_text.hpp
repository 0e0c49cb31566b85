#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "weir/values.hpp"

/// Dates and times to text and back, in SQL's spelling. Parsers take no surrounding spaces.
namespace weir {

/// `2024-02-29` or `2024-2-9`, as days.
std::optional<int64_t> parse_date(std::string_view text);
/// `13:45`, `13:45:56` or `13:45:56.789`.
std::optional<Millis> parse_time(std::string_view text);
/// A date, alone or with a space or `T` and a time. Digits past `precision` are cut.
std::optional<Timestamp> parse_timestamp(std::string_view text, int precision);
/// `Z`, `+08`, `+0800` or `-08:00`.
std::optional<Millis> parse_utc_offset(std::string_view text);

void append_date(std::string& out, int64_t days);
/// With exactly `precision` digits of fraction.
void append_time(std::string& out, Millis time, int precision);
void append_timestamp(std::string& out, Timestamp time, int precision, char separator = ' ');
/// The fewest digits that hold the fraction of a second.
int fraction_digits(Timestamp time);

/// `+1-02`.
void append_interval_months(std::string& out, int64_t months);
/// `+1 02:03:04.005`.
void append_interval_millis(std::string& out, Millis millis);

}  // namespace weir
