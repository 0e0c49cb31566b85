#include "core/time_text.hpp"

#include <cstdint>
#include <limits>

#include "core/ascii.hpp"
#include "core/decimal.hpp"
#include "core/errors.hpp"
#include "expressions/casts/cast.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/functions/time_points.hpp"
#include "expressions/prepared.hpp"
#include "expressions/time/date_formatter.hpp"
#include "expressions/time/date_parser.hpp"
#include "expressions/time/zone_names.hpp"

namespace weir {
namespace {

using Text = std::string_view;
using Dialect = DatePattern::Dialect;

constexpr Text default_pattern = "yyyy-MM-dd HH:mm:ss";
constexpr int millis_precision = 3;

/// The years 0 to 9999.
constexpr Millis first_millis = -62'167'219'200'000;
constexpr Millis last_millis = 253'402'300'799'999;

/// Refuses a malformed constant pattern before the job starts; only another can fail later.
void check_pattern(CallSite& call, size_t index, Dialect dialect) {
  const std::optional<std::string> text = call.constant_text(index);
  try {
    call.fallible(!text || DatePattern{*text, dialect}.shows_zone());
  } catch (Error& error) {
    throw std::move(error).at(call.argument(index)->span());
  }
}

/// Formats by whichever pattern it is given.
struct Formatting {
  Dialect dialect;
  TimeZone zone;
  bool has_zone = true;
  Prepared<DateFormatter> formatter;

  DateFormatter compile(Text text) const {
    DatePattern pattern{text, dialect};
    if (!has_zone && pattern.shows_zone()) {
      throw input_error("the date pattern {} shows a time zone, which a TIMESTAMP does not have",
                        quoted_excerpt(text))
          .hint("CAST it to TIMESTAMP_LTZ, or put the letter in quotes, as in ''Z''");
    }
    return DateFormatter{std::move(pattern)};
  }

  Text operator()(Timestamp instant, Text pattern) {
    return formatter.get(pattern, [this](Text text) { return compile(text); }).format(instant, zone);
  }
};

struct Parsing {
  struct Parser {
    DateParser by_pattern;
    /// In a stream, one time often follows itself.
    Prepared<std::optional<ParsedTime>> latest;
  };

  Dialect dialect;
  Millis now = 0;
  Prepared<Parser> parsers;

  const std::optional<ParsedTime>& operator()(Text text, Text pattern) {
    Parser& parser =
        parsers.get(pattern, [this](Text source) { return Parser{DateParser{{source, dialect}, now}}; });
    return parser.latest.get(text, [&](Text source) { return parser.by_pattern.parse(source); });
  }
};

Parsing simple_parsing(const CallSite& call) {
  return {.dialect = Dialect::simple, .now = call.context().start_time};
}

ExprPtr resolve_format_timestamp(CallSite& call) {
  check_pattern(call, 1, Dialect::java_time);
  const bool has_zone = call.type(0).is(TypeKind::timestamp_ltz);
  return call.lift(Type::string(),
                   Formatting{Dialect::java_time, has_zone ? call.settings().zone : TimeZone{}, has_zone});
}

ExprPtr resolve_format_text(CallSite& call) {
  check_pattern(call, 1, Dialect::simple);
  return call.lift(Type::string(), [parse = simple_parsing(call), format = Formatting{Dialect::simple}](
                                       Text text, Text pattern) mutable {
    const std::optional<ParsedTime> time = parse(text, default_pattern);
    return time ? std::optional{format(time->local, pattern)} : std::nullopt;
  });
}

ExprPtr resolve_from_unixtime(CallSite& call) {
  call.default_text(1, default_pattern);
  check_pattern(call, 1, Dialect::simple);
  return call.fallible().lift(Type::string(), [format = Formatting{Dialect::simple, call.settings().zone}](
                                                  int64_t seconds, Text pattern) mutable {
    if (seconds < first_millis / millis_per_second || seconds > last_millis / millis_per_second) {
      throw input_error("{} seconds from 1970 is outside the years 0 to 9999", seconds)
          .hint("divide milliseconds by 1000");
    }
    return format({seconds * millis_per_second}, pattern);
  });
}

ExprPtr resolve_unix_timestamp(CallSite& call) {
  call.default_text(1, default_pattern);
  check_pattern(call, 1, Dialect::simple);
  return call.lift(Type::bigint(), [parse = simple_parsing(call), zone = call.settings().zone](
                                       Text text, Text pattern) mutable {
    const std::optional<ParsedTime> time = parse(text, pattern);
    return time ? time->instant_in(zone) / millis_per_second : std::numeric_limits<int64_t>::min();
  });
}

ExprPtr resolve_to_date(CallSite& call) {
  if (call.size() == 1) return try_cast(call.argument(0), Type::date(), call.context(), call.span());
  check_pattern(call, 1, Dialect::simple);
  return call.lift(Type::date(), [parse = simple_parsing(call)](Text text, Text pattern) mutable {
    const std::optional<ParsedTime> time = parse(text, pattern);
    return time ? std::optional{date_of({time->instant_in({})})} : std::nullopt;
  });
}

/// An offset in the text is read, but as in Flink, not applied.
std::optional<Timestamp> wall_clock(const std::optional<ParsedTime>& time) {
  return time ? std::optional{Timestamp{time->local.millis}} : std::nullopt;
}

struct ParseSqlTimestamp {
  DateParser parser{DatePattern::sql_timestamp()};

  std::optional<Timestamp> operator()(Text text) const {
    constexpr size_t date_length = 10;
    constexpr size_t whole_seconds_length = 19;
    if (text.size() >= whole_seconds_length && text[date_length] == ' ') {
      if (const std::optional<Timestamp> time = parse_timestamp(text, millis_precision)) return time;
    }
    return wall_clock(parser.parse(text));
  }
};

/// A text that does not suit the pattern may still be in SQL's spelling.
struct ParseTimestamp {
  Parsing by_pattern{Dialect::java_time};
  ParseSqlTimestamp by_default;

  std::optional<Timestamp> operator()(Text text, Text pattern) {
    const std::optional<Timestamp> time = wall_clock(by_pattern(text, pattern));
    return time ? time : by_default(ascii::trim(text));
  }
};

Resolver parsing_timestamp(const Type& result) {
  return [result](CallSite& call) {
    if (call.size() == 1) return call.lift(result, ParseSqlTimestamp{});
    check_pattern(call, 1, Dialect::java_time);
    return call.lift(result, ParseTimestamp{});
  };
}

ExprPtr resolve_parse_in_zone(CallSite& call) {
  check_pattern(call, 1, Dialect::java_time);
  return call.lift(Type::timestamp_ltz(millis_precision),
                   [parse = ParseTimestamp{}, zones = Prepared<std::optional<TimeZone>>{}](
                       Text text, Text pattern, Text name) mutable {
                     const std::optional<Timestamp> local = parse(text, pattern);
                     const std::optional<TimeZone>& zone = zones.get(name, find_zone);
                     return local && zone ? std::optional{zone->to_instant(*local)} : std::nullopt;
                   });
}

Millis epoch_unit(int64_t precision) {
  if (precision == 0) return millis_per_second;
  if (precision == millis_precision) return 1;
  throw input_error("the precision must be 0 for seconds or 3 for milliseconds, not {}", precision);
}

template <class Number>
std::optional<Timestamp> instant_at(Number millis) {
  if (millis >= first_millis && millis <= last_millis) return Timestamp{static_cast<Millis>(millis)};
  return std::nullopt;
}

/// As in Flink, a DOUBLE keeps its fraction of a second, and a DECIMAL does not.
ExprPtr resolve_from_epoch(CallSite& call) {
  call.default_integer(1, millis_precision);
  const std::optional<int64_t> constant = call.constant_integer(1);
  call.fallible(constant != 0 && constant != millis_precision);
  const Type result = Type::timestamp_ltz(millis_precision);
  if (call.type(0).is_integer()) {
    return call.lift(result, [](int64_t count, int64_t precision) {
      return instant_at(Int128{count} * epoch_unit(precision));
    });
  }
  if (call.type(0).is_floating()) {
    return call.lift(
        result, [](double count, int64_t precision) { return instant_at(count * epoch_unit(precision)); });
  }
  return call.lift(result,
                   [one = decimal::powers_of_ten[call.type(0).scale()]](Int128 count, int64_t precision) {
                     const Int128 whole = count / one;
                     return instant_at(static_cast<double>(whole) * epoch_unit(precision));
                   });
}

struct ConvertZone {
  Parsing parse;
  Prepared<TimeZone> source;
  Prepared<TimeZone> target;
  std::string result;

  std::optional<Text> operator()(Text text, Text from, Text to) {
    const std::optional<ParsedTime> time = parse(text, default_pattern);
    if (!time) return std::nullopt;
    const Millis instant = time->instant_in(source.get(from, zone_or_abbreviation));
    result.clear();
    append_timestamp(result, {target.get(to, zone_or_abbreviation).to_local(instant)}, 0);
    return result;
  }
};

ExprPtr resolve_convert_tz(CallSite& call) {
  return call.fallible().lift(Type::string(), ConvertZone{simple_parsing(call)});
}

}  // namespace

void add_time_text_functions(FunctionRegistry& registry) {
  using param::integer, param::optional, param::text;
  registry.begin_family("Dates and times to and from text");

  registry
      .add({"DATE_FORMAT", "DATE_FORMAT(t, pattern)",
            "A timestamp, or the text of one, in a Java pattern such as 'yyyy-MM-dd HH:mm'."})
      .nullable()
      .overload({param::any_timestamp, text}, resolve_format_timestamp)
      .overload({text, text}, resolve_format_text);
  registry.add({"TO_DATE", "TO_DATE(s[, pattern])", "The date that `s` spells, or NULL."})
      .overload({text, optional(text)}, resolve_to_date);
  registry.add({"TO_TIMESTAMP", "TO_TIMESTAMP(s[, pattern])", "The TIMESTAMP(3) that `s` spells, or NULL."})
      .overload({text, optional(text)}, parsing_timestamp(Type::timestamp(millis_precision)));
  registry
      .add(
          {"TO_TIMESTAMP_LTZ", "TO_TIMESTAMP_LTZ(n[, 0 | 3]), TO_TIMESTAMP_LTZ(s[, pattern[, zone]])",
           "The instant `n` seconds or milliseconds from 1970, or the one that `s` spells in `zone` or UTC."})
      .overload({param::numeric, optional(integer)}, resolve_from_epoch)
      .overload({text, optional(text)}, parsing_timestamp(Type::timestamp_ltz(millis_precision)))
      .overload({text, text, text}, resolve_parse_in_zone);
  registry
      .add({"FROM_UNIXTIME", "FROM_UNIXTIME(seconds[, pattern])",
            "The text of an instant in the session's time zone."})
      .nullable()
      .overload({integer, optional(text)}, resolve_from_unixtime);
  registry
      .add({"UNIX_TIMESTAMP", "UNIX_TIMESTAMP(s[, pattern])",
            "The seconds from 1970 to a time in the session's zone; the least BIGINT if `s` is unreadable."})
      .overload({text, optional(text)}, resolve_unix_timestamp);
  registry
      .add({"CONVERT_TZ", "CONVERT_TZ(s, from, to)",
            "The text of a time in the zone `from`, as it reads in the zone `to`."})
      .overload({text, text, text}, resolve_convert_tz);
}

}  // namespace weir
