#include "expressions/time/date_pattern.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "core/ascii.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

using Dialect = DatePattern::Dialect;

template <size_t Size>
using Names = std::array<std::string_view, Size>;

constexpr Names<12> long_months{"January", "February", "March",     "April",   "May",      "June",
                                "July",    "August",   "September", "October", "November", "December"};
constexpr Names<7> long_weekdays{"Monday", "Tuesday",  "Wednesday", "Thursday",
                                 "Friday", "Saturday", "Sunday"};
constexpr Names<4> long_quarters{"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"};
constexpr Names<4> short_quarters{"Q1", "Q2", "Q3", "Q4"};
constexpr Names<2> long_eras{"Before Christ", "Anno Domini"};
constexpr Names<2> short_eras{"BC", "AD"};
constexpr Names<2> half_days{"AM", "PM"};

template <const auto& Long, size_t Length>
constexpr auto abbreviated = [] {
  auto names = Long;
  for (std::string_view& name : names) name = name.substr(0, Length);
  return names;
}();

template <const auto& Long, const auto& Short = abbreviated<Long, 3>>
std::span<const std::string_view> names_for(int count) {
  if (count <= 3) return Short;
  return count == 4 ? Long : abbreviated<Long, 1>;
}

struct Letter {
  char letter;
  std::optional<DateField> in_java_time;
  std::optional<DateField> in_simple;
  /// How often `DateTimeFormatter` lets it repeat.
  int max_count;
};

constexpr auto letters = std::to_array<Letter>({
    {'G', DateField::era, DateField::era, 5},
    {'y', DateField::year, DateField::year, 19},
    {'u', DateField::year, DateField::iso_weekday, 19},
    {'Y', DateField::week_year, DateField::week_year, 19},
    {'Q', DateField::quarter, {}, 5},
    {'q', DateField::quarter, {}, 5},
    {'M', DateField::month, DateField::month, 5},
    {'L', DateField::month, DateField::month, 5},
    {'w', DateField::week_of_year, DateField::week_of_year, 2},
    {'W', DateField::week_of_month, DateField::week_of_month, 1},
    {'D', DateField::day_of_year, DateField::day_of_year, 3},
    {'d', DateField::day, DateField::day, 2},
    {'F', DateField::aligned_weekday, DateField::weekday_in_month, 1},
    {'E', DateField::iso_weekday, DateField::iso_weekday, 5},
    {'e', DateField::us_weekday, {}, 5},
    {'c', DateField::us_weekday, {}, 5},
    {'a', DateField::half_day, DateField::half_day, 1},
    {'H', DateField::hour, DateField::hour, 2},
    {'k', DateField::hour_from_one, DateField::hour_from_one, 2},
    {'K', DateField::hour_of_half, DateField::hour_of_half, 2},
    {'h', DateField::clock_hour, DateField::clock_hour, 2},
    {'m', DateField::minute, DateField::minute, 2},
    {'s', DateField::second, DateField::second, 2},
    {'S', DateField::fraction, DateField::milli, 9},
    {'A', DateField::milli_of_day, {}, 19},
    {'N', DateField::nano_of_day, {}, 19},
    {'n', DateField::nano, {}, 19},
    {'X', DateField::offset, DateField::offset, 5},
    {'x', DateField::offset, {}, 5},
    {'Z', DateField::offset, DateField::offset, 5},
    {'z', DateField::zone_name, DateField::zone_name, 4},
    {'V', DateField::zone_name, {}, 2},
});

bool is_spelt_out(DateField field, char letter, int count) {
  if (field == DateField::era || field == DateField::half_day || letter == 'E') return true;
  return count >= 3 &&
         (field == DateField::month || field == DateField::quarter || field == DateField::us_weekday);
}

}  // namespace

DatePattern::DatePattern(std::string_view pattern, Dialect dialect) : dialect_{dialect} {
  try {
    int open_sections = 0;
    for (std::string_view rest = pattern; !rest.empty();) {
      const char next = rest.front();
      if (ascii::is_letter(next) || next == '\'') {
        rest = next == '\'' ? add_quoted(rest) : add_field(rest);
        continue;
      }
      if (dialect == Dialect::java_time && (next == '[' || next == ']')) {
        open_sections += next == '[' ? 1 : -1;
        if (open_sections < 0) throw input_error("a `]` has no `[`");
        items_.push_back({next == '[' ? DateField::optional_start : DateField::optional_end});
      } else {
        add_literal(rest.substr(0, 1));
      }
      rest.remove_prefix(1);
    }
    items_.insert(items_.end(), open_sections, {DateField::optional_end});
  } catch (Error& error) {
    throw std::move(error).within("in the date pattern " + quoted_excerpt(pattern));
  }
}

DatePattern DatePattern::sql_timestamp() {
  DatePattern pattern{"yyyy-M-d[ H:m:s[.S]]", Dialect::java_time};
  std::ranges::find(pattern.items_, DateField::fraction, &Item::field)->count = 0;
  return pattern;
}

bool DatePattern::shows_zone() const {
  return std::ranges::any_of(items_, [](const Item& item) { return item.field >= DateField::offset; });
}

std::span<const std::string_view> DatePattern::names_of(DateField field, int count) {
  switch (field) {
    case DateField::era: return names_for<long_eras, short_eras>(count);
    case DateField::quarter: return names_for<long_quarters, short_quarters>(count);
    case DateField::month: return names_for<long_months>(count);
    case DateField::half_day: return half_days;
    default: return names_for<long_weekdays>(count);
  }
}

void DatePattern::add_literal(std::string_view text) {
  if (items_.empty() || items_.back().field != DateField::literal) items_.push_back({DateField::literal});
  items_.back().text += text;
}

std::string_view DatePattern::add_quoted(std::string_view pattern) {
  if (pattern.starts_with("''")) {
    add_literal("'");
    return pattern.substr(2);
  }
  while (true) {
    const size_t end = pattern.find('\'', 1);
    if (end == std::string_view::npos) throw input_error("a quote is not closed");
    add_literal(pattern.substr(1, end - 1));
    pattern.remove_prefix(end + 1);
    if (!pattern.starts_with('\'')) return pattern;
    add_literal("'");
  }
}

std::string_view DatePattern::add_field(std::string_view pattern) {
  const char letter = pattern.front();
  const auto count = static_cast<int>(std::min(pattern.find_first_not_of(letter), pattern.size()));
  const bool is_simple = dialect_ == Dialect::simple;
  const auto* known = std::ranges::find(letters, letter, &Letter::letter);
  const std::optional<DateField> field = known == letters.end() ? std::nullopt
                                         : is_simple            ? known->in_simple
                                                                : known->in_java_time;
  if (!field)
    throw input_error("`{}` stands for no field", letter).hint("put plain text in quotes, as in ''T''");
  if (!is_simple && count > known->max_count) throw input_error("`{}` is repeated too often", letter);

  Item item{*field, letter, count};
  if (is_spelt_out(*field, letter, count)) {
    if (*field == DateField::us_weekday) item.field = DateField::iso_weekday;
    item.names = names_of(item.field, is_simple ? std::min(count, *field == DateField::era ? 3 : 4) : count);
  }
  items_.push_back(std::move(item));
  return pattern.substr(count);
}

}  // namespace weir
