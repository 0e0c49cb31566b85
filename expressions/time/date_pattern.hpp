#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weir {

/// What a part of a `DatePattern` stands for.
enum class DateField : uint8_t {
  literal,
  optional_start,
  optional_end,
  era,
  year,
  week_year,
  quarter,
  month,
  week_of_year,
  week_of_month,
  day_of_year,
  day,
  /// Which Monday of the month, for a Monday.
  weekday_in_month,
  /// The place of the day among each seven days of the month.
  aligned_weekday,
  iso_weekday,
  us_weekday,
  half_day,
  hour,
  hour_from_one,
  hour_of_half,
  clock_hour,
  minute,
  second,
  milli_of_day,
  nano_of_day,
  milli,
  nano,
  fraction,
  offset,
  zone_name,
};

/// A Java pattern such as `yyyy-MM-dd HH:mm`, in English, compiled for `DateFormatter` and `DateParser`.
class DatePattern {
public:
  /// Java has two pattern languages, and each of Flink's functions uses one of them.
  enum class Dialect : uint8_t {
    /// `DateTimeFormatter`, which reads strictly.
    java_time,
    /// `SimpleDateFormat`, which lets fields overflow and ignores what follows them.
    simple,
  };

  struct Item {
    DateField field;
    char letter = 0;
    /// How often the letter is repeated; 0 for a fraction of any length.
    int count = 0;
    /// What a literal says.
    std::string text;
    /// The words for the values from 1 on, if the field is not a number.
    std::span<const std::string_view> names;

    bool is_number() const {
      return field >= DateField::era && field <= DateField::fraction && names.empty();
    }
  };

  /// Throws if the pattern is malformed.
  DatePattern(std::string_view pattern, Dialect dialect);
  /// `2024-02-29`, alone or with `13:45:56` and any fraction. For parsing only.
  static DatePattern sql_timestamp();

  Dialect dialect() const { return dialect_; }
  const std::vector<Item>& items() const { return items_; }
  bool shows_zone() const;

  /// The words that `field` has for `count` letters.
  static std::span<const std::string_view> names_of(DateField field, int count);

private:
  void add_literal(std::string_view text);
  /// Both return the rest of the pattern.
  std::string_view add_quoted(std::string_view pattern);
  std::string_view add_field(std::string_view pattern);

  Dialect dialect_;
  std::vector<Item> items_;
};

}  // namespace weir
