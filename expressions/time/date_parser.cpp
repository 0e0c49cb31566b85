#include "expressions/time/date_parser.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/ascii.hpp"
#include "core/calendar.hpp"
#include "core/decimal.hpp"
#include "core/take.hpp"
#include "core/time_text.hpp"
#include "expressions/time/date_fields.hpp"

namespace weir {
namespace {

using Item = DatePattern::Item;
using Items = std::span<const Item>;

/// Few enough that no sum of fields overflows.
constexpr size_t max_digits = 10;
constexpr int max_optional_depth = 100;

constexpr auto zone_abbreviations = std::to_array<std::pair<std::string_view, int>>({
    {"GMT", 0},    {"UTC", 0},    {"Z", 0},      {"EST", -300}, {"EDT", -240}, {"CST", -360},
    {"CDT", -300}, {"MST", -420}, {"MDT", -360}, {"PST", -480}, {"PDT", -420}, {"HST", -600},
    {"BST", 60},   {"CET", 60},   {"CEST", 120}, {"EET", 120},  {"EEST", 180}, {"MSK", 180},
    {"JST", 540},  {"KST", 540},  {"AEST", 600}, {"AEDT", 660},
});

bool is_year(const Item& item) { return item.field == DateField::year || item.field == DateField::week_year; }

/// In `DateTimeFormatter`.
bool has_fixed_width(const Item& item) {
  if (item.field == DateField::fraction) return item.count > 0;
  if (item.field == DateField::day_of_year) return item.count == 3;
  if (is_year(item) && item.count == 3) return false;
  return item.is_number() && item.count >= 2 && item.field < DateField::milli_of_day;
}

/// The items up to the end of the optional section that they are in.
Items section_of(Items items) {
  size_t end = 0;
  for (int depth = 1; depth > 0; ++end) {
    if (items[end].field == DateField::optional_start) ++depth;
    if (items[end].field == DateField::optional_end) --depth;
  }
  return items.first(end - 1);
}

class Reader {
public:
  Reader(std::string_view text, bool lenient, int first_short_year)
      : rest_{text}, lenient_{lenient}, first_short_year_{first_short_year} {}

  const DateFields& fields() const { return fields_; }
  bool at_end() const { return rest_.empty(); }

  bool read(Items items, int depth = 0) {
    while (!items.empty()) {
      const Item& item = items.front();
      items = items.subspan(1);
      if (item.field == DateField::optional_start) {
        const Items section = section_of(items);
        if (Reader attempt = *this; depth < max_optional_depth && attempt.read(section, depth + 1))
          *this = attempt;
        items = items.subspan(section.size() + 1);
      } else if (!read(item, items)) {
        return false;
      }
    }
    return true;
  }

private:
  bool take(std::string_view text) { return take_prefix(rest_, text); }

  bool read(const Item& item, Items following) {
    if (item.field == DateField::literal) return take(item.text);
    while (lenient_ && (take(" ") || take("\t"))) {
    }
    if (item.field >= DateField::offset) return read_zone(item);
    if (item.is_number())
      return read_number(item, lenient_ ? lenient_width(item, following) : strict_width(item, following));
    if (!lenient_) return read_name(item.field, item.names);
    return read_name(item.field, DatePattern::names_of(item.field, 4)) ||
           read_name(item.field, DatePattern::names_of(item.field, 3));
  }

  size_t digits_ahead(size_t most) const {
    size_t count = 0;
    while (count < most && count < rest_.size() && ascii::is_digit(rest_[count])) ++count;
    return count;
  }

  /// A number takes all digits, unless another follows it at once.
  size_t lenient_width(const Item& item, Items following) const {
    const bool abuts = !following.empty() && following.front().is_number();
    return digits_ahead(abuts ? item.count : rest_.size());
  }

  /// A number of varying width leaves enough digits for those of fixed width that follow it at once. A
  /// long year is not among them, as Java lets it grow.
  size_t strict_width(const Item& item, Items following) const {
    const auto least = static_cast<size_t>(item.count);
    if (has_fixed_width(item)) return digits_ahead(least) == least ? least : 0;
    size_t reserved = 0;
    for (const Item& next : following) {
      if (!has_fixed_width(next) || (is_year(next) && next.count > 2)) break;
      reserved += next.count;
    }
    const size_t available =
        digits_ahead(reserved + (item.field == DateField::fraction ? Type::max_time_precision : max_digits));
    return available >= least + reserved ? available - reserved : 0;
  }

  bool read_number(const Item& item, size_t width) {
    if (width == 0 || width > max_digits) return false;
    int64_t value = 0;
    for (const char digit : rest_.substr(0, width)) value = (value * 10) + (digit - '0');
    rest_.remove_prefix(width);
    if (item.field == DateField::fraction) {
      value *= static_cast<int64_t>(decimal::powers_of_ten[Type::max_time_precision - width]);
    } else if (is_year(item) && width == 2 && (item.count == 2 || (lenient_ && item.count == 1))) {
      value = first_short_year_ + floor_mod(value - first_short_year_, 100);
    }
    fields_.set(item.field, value);
    return true;
  }

  bool read_name(DateField field, std::span<const std::string_view> names) {
    const auto name = std::ranges::find_if(names, [&](std::string_view candidate) {
      const std::string_view word = rest_.substr(0, candidate.size());
      return lenient_ ? ascii::equal_ignoring_case(word, candidate) : word == candidate;
    });
    if (name == names.end()) return false;
    rest_.remove_prefix(name->size());
    fields_.set(field, name - names.begin() + 1);
    return true;
  }

  bool read_zone(const Item& item) {
    const bool takes_names = item.field == DateField::zone_name || (lenient_ && item.letter == 'Z');
    if (item.letter == 'X' && take("Z")) {
      fields_.set(DateField::offset, 0);
      return true;
    }
    if (!takes_names) return read_offset(offset_length(item));
    const bool is_named = read_abbreviation();
    return read_offset(rest_.size() > 3 && rest_[3] == ':' ? 6 : 5) || is_named;
  }

  size_t offset_length(const Item& item) const {
    if (item.letter == 'Z') return item.count == 5 ? 6 : 5;
    if (item.count > 1) return item.count % 2 == 0 ? 5 : 6;
    return !lenient_ && rest_.size() > 3 && ascii::is_digit(rest_[3]) ? 5 : 3;
  }

  bool read_offset(size_t length) {
    const std::optional<Millis> offset =
        rest_.size() < length ? std::nullopt : parse_utc_offset(rest_.substr(0, length));
    if (!offset) return false;
    rest_.remove_prefix(length);
    fields_.set(DateField::offset, *offset);
    return true;
  }

  bool read_abbreviation() {
    const auto* zone =
        std::ranges::find_if(zone_abbreviations, [&](const auto& known) { return take(known.first); });
    if (zone == zone_abbreviations.end()) return false;
    fields_.set(DateField::offset, zone->second * millis_per_minute);
    return true;
  }

  std::string_view rest_;
  bool lenient_;
  int first_short_year_;
  DateFields fields_;
};

}  // namespace

Millis ParsedTime::instant_in(const TimeZone& zone) const {
  if (offset) return local.millis - *offset;
  return std::max(zone.to_instant(local.millis), zone.last_instant_until(local.millis));
}

DateParser::DateParser(DatePattern pattern, Millis now)
    : pattern_{std::move(pattern)},
      first_short_year_{
          pattern_.dialect() == DatePattern::Dialect::simple ? to_civil(date_of({now})).year - 80 : 2000} {}

std::optional<ParsedTime> DateParser::parse(std::string_view text) const {
  const bool lenient = pattern_.dialect() == DatePattern::Dialect::simple;
  Reader reader{text, lenient, first_short_year_};
  if (!reader.read(pattern_.items()) || !(lenient || reader.at_end())) return std::nullopt;
  const DateFields& fields = reader.fields();
  const std::optional<Timestamp> local = lenient ? fields.resolve_leniently() : fields.resolve_strictly();
  if (!local) return std::nullopt;
  return ParsedTime{
      *local, fields.has(DateField::offset) ? std::optional{fields.get(DateField::offset, 0)} : std::nullopt};
}

}  // namespace weir
