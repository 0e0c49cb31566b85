// How each type of option value is read, and shown as a default.
#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/ascii.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/wording.hpp"
#include "weir/options.hpp"

namespace weir {
namespace {

struct Unit {
  int64_t size;
  /// Each may also be written with an `s` after it. Values are shown with the first.
  std::array<std::string_view, 4> names;
};

constexpr auto duration_units = std::to_array<Unit>({
    {millis_per_day, {"d", "day"}},
    {millis_per_hour, {"h", "hour"}},
    {millis_per_minute, {"min", "m", "minute"}},
    {millis_per_second, {"s", "sec", "second"}},
    {1, {"ms", "milli", "millisecond"}},
});

constexpr auto size_units = std::to_array<Unit>({
    {int64_t{1} << 40, {"TB", "t", "tib", "tebibyte"}},
    {int64_t{1} << 30, {"GB", "g", "gib", "gibibyte"}},
    {int64_t{1} << 20, {"MB", "m", "mib", "mebibyte"}},
    {int64_t{1} << 10, {"KB", "k", "kib", "kibibyte"}},
    {1, {"bytes", "b", "byte"}},
});

std::optional<int64_t> size_of_unit(std::string_view name, std::span<const Unit> units) {
  if (name.empty()) return 1;
  for (const Unit& unit : units) {
    for (const std::string_view known : unit.names) {
      const bool plural = known.size() > 2 && ascii::equal_ignoring_case(name, std::string{known} + 's');
      if (plural || ascii::equal_ignoring_case(name, known)) return unit.size;
    }
  }
  return std::nullopt;
}

int64_t parse_quantity(std::string_view text, std::span<const Unit> units, std::string_view example) {
  text = ascii::trim(text);
  const std::string_view digits{text.begin(), std::ranges::find_if_not(text, ascii::is_digit)};
  const std::optional<int64_t> count = parse_integer(digits);
  const std::optional<int64_t> unit = size_of_unit(ascii::trim(text.substr(digits.size())), units);
  int64_t quantity = 0;
  if (!count || !unit || __builtin_mul_overflow(*count, *unit, &quantity))
    throw input_error("expected {}", example);
  return quantity;
}

std::string show_quantity(int64_t quantity, std::span<const Unit> units) {
  if (quantity == 0) return "0";
  const Unit& unit =
      *std::ranges::find_if(units, [&](const Unit& known) { return quantity % known.size == 0; });
  return fmt::format("{} {}", quantity / unit.size, unit.names.front());
}

int64_t parse_whole(std::string_view text, TypeKind kind) {
  const std::optional<int64_t> value = parse_integer(ascii::trim(text));
  if (!value || !fits_integer(*value, kind)) {
    throw input_error("expected a whole number that fits {}",
                      kind == TypeKind::integer ? "an INT" : "a BIGINT");
  }
  return *value;
}

int64_t parse_into(std::string_view text, std::string& target) { return std::ssize(target = text); }
int64_t parse_into(std::string_view text, int64_t& target) {
  return target = parse_whole(text, TypeKind::bigint);
}
int64_t parse_into(std::string_view text, int& target) {
  return target = static_cast<int>(parse_whole(text, TypeKind::integer));
}

int64_t parse_into(std::string_view text, bool& target) {
  target = ascii::equal_ignoring_case(text, "true");
  if (!target && !ascii::equal_ignoring_case(text, "false")) throw input_error("expected 'true' or 'false'");
  return 0;
}

int64_t parse_into(std::string_view text, double& target) {
  const std::optional<double> value = parse_double(ascii::trim(text));
  if (!value || std::isnan(*value)) throw input_error("expected a number");
  target = *value;
  // Rounding away from zero keeps range checks exact at both 0 and 1.
  return static_cast<int64_t>(std::clamp(std::copysign(std::ceil(std::abs(target)), target), -1e18, 1e18));
}

int64_t parse_into(std::string_view text, Duration& target) {
  return target.millis = parse_quantity(text, duration_units, "a duration such as '500 ms', '10 s' or '1 h'");
}

int64_t parse_into(std::string_view text, ByteSize& target) {
  return target.bytes = parse_quantity(text, size_units, "a size such as '512 KB' or '128 MB'");
}

int64_t parse_into(std::string_view text, std::vector<std::string>& target) {
  target.clear();
  while (!text.empty()) {
    const size_t end = std::min(text.find(';'), text.size());
    if (const std::string_view item = ascii::trim(text.substr(0, end)); !item.empty())
      target.emplace_back(item);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return std::ssize(target);
}

std::string text_of(const auto& value) { return fmt::format("{}", value); }
std::string text_of(Duration value) { return show_quantity(value.millis, duration_units); }
std::string text_of(ByteSize value) { return show_quantity(value.bytes, size_units); }

std::string text_of(const std::vector<std::string>& items) { return joined(items, ";"); }

}  // namespace

template <class T>
int64_t OptionTable::parse(std::string_view text, T& target) {
  return parse_into(text, target);
}

template <class T>
std::string OptionTable::show(const T& value) {
  return text_of(value);
}

template int64_t OptionTable::parse(std::string_view, std::string&);
template std::string OptionTable::show(const std::string&);
template int64_t OptionTable::parse(std::string_view, bool&);
template std::string OptionTable::show(const bool&);
template int64_t OptionTable::parse(std::string_view, int&);
template std::string OptionTable::show(const int&);
template int64_t OptionTable::parse(std::string_view, int64_t&);
template std::string OptionTable::show(const int64_t&);
template int64_t OptionTable::parse(std::string_view, double&);
template std::string OptionTable::show(const double&);
template int64_t OptionTable::parse(std::string_view, Duration&);
template std::string OptionTable::show(const Duration&);
template int64_t OptionTable::parse(std::string_view, ByteSize&);
template std::string OptionTable::show(const ByteSize&);
template int64_t OptionTable::parse(std::string_view, std::vector<std::string>&);
template std::string OptionTable::show(const std::vector<std::string>&);

}  // namespace weir
