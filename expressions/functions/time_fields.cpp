#include <algorithm>
#include <array>
#include <cstdint>

#include "core/errors.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/functions/time_points.hpp"
#include "expressions/time/time_unit.hpp"

namespace weir {
namespace {

struct TimeField {
  std::string_view name;
  int64_t (*of)(Timestamp time);
  bool needs_date = true;
};

int64_t year_of(Timestamp time) { return to_civil(date_of(time)).year; }
int64_t month_of(Timestamp time) { return to_civil(date_of(time)).month; }

constexpr auto time_fields = std::to_array<TimeField>({
    {"MILLENNIUM", [](Timestamp time) { return (year_of(time) + 999) / 1000; }},
    {"CENTURY", [](Timestamp time) { return (year_of(time) + 99) / 100; }},
    {"DECADE", [](Timestamp time) { return year_of(time) / 10; }},
    {"YEAR", year_of},
    {"ISOYEAR", [](Timestamp time) -> int64_t { return iso_week(date_of(time)).year; }},
    {"QUARTER", [](Timestamp time) { return (month_of(time) + 2) / 3; }},
    {"MONTH", month_of},
    {"WEEK", [](Timestamp time) -> int64_t { return iso_week(date_of(time)).number; }},
    {"DOY", [](Timestamp time) -> int64_t { return day_of_year(date_of(time)); }},
    {"DAY", [](Timestamp time) -> int64_t { return to_civil(date_of(time)).day; }},
    {"DOW", [](Timestamp time) -> int64_t { return us_weekday(date_of(time)); }},
    {"ISODOW", [](Timestamp time) -> int64_t { return iso_weekday(date_of(time)); }},
    {"EPOCH", [](Timestamp time) { return floor_div(time.millis, millis_per_second); }},
    {"HOUR", [](Timestamp time) { return time_of_day(time) / millis_per_hour; }, false},
    {"MINUTE", [](Timestamp time) { return time_of_day(time) / millis_per_minute % 60; }, false},
    {"SECOND", [](Timestamp time) { return time_of_day(time) / millis_per_second % 60; }, false},
    {"MILLISECOND", [](Timestamp time) { return nanos_of_second(time) / nanos_per_milli; }, false},
    {"MICROSECOND", [](Timestamp time) { return nanos_of_second(time) / 1000; }, false},
    {"NANOSECOND", nanos_of_second, false},
});

Error no_such_field(const CallSite& call, std::string_view field) {
  return call.error(fmt::format("{} has no field {}", call.type(1).with_nullable(true).to_string(), field));
}

ExprPtr resolve_extract(CallSite& call) {
  const std::string name = call.keyword(0);
  const auto* field = std::ranges::find(time_fields, name, &TimeField::name);
  if (field == time_fields.end() || (field->needs_date && call.type(1).is(TypeKind::time)))
    throw no_such_field(call, name);
  return with_point(call.type(1), call.settings().zone, [&]<class Point>(const Point& point) {
    return call.lift(Type::bigint(),
                     [point, of = field->of](Point::Value value) { return of(point.to_local(value)); }, {1});
  });
}

struct IntervalField {
  std::string_view name;
  TypeKind kind;
  int64_t (*of)(int64_t interval);
};

constexpr auto interval_fields = std::to_array<IntervalField>({
    {"MILLENNIUM", TypeKind::interval_months, [](int64_t months) { return months / 12'000; }},
    {"CENTURY", TypeKind::interval_months, [](int64_t months) { return months / 1200; }},
    {"DECADE", TypeKind::interval_months, [](int64_t months) { return months / 120; }},
    {"YEAR", TypeKind::interval_months, [](int64_t months) { return months / 12; }},
    {"QUARTER", TypeKind::interval_months, [](int64_t months) { return (((months % 12) - 1) / 3) + 1; }},
    {"MONTH", TypeKind::interval_months, [](int64_t months) { return months % 12; }},
    {"DAY", TypeKind::interval_millis, [](Millis millis) { return millis / millis_per_day; }},
    {"HOUR", TypeKind::interval_millis, [](Millis millis) { return millis / millis_per_hour % 24; }},
    {"MINUTE", TypeKind::interval_millis, [](Millis millis) { return millis / millis_per_minute % 60; }},
    {"SECOND", TypeKind::interval_millis, [](Millis millis) { return millis / millis_per_second % 60; }},
    {"MILLISECOND", TypeKind::interval_millis, [](Millis millis) { return millis % millis_per_second; }},
});

ExprPtr resolve_extract_from_interval(CallSite& call) {
  const std::string name = call.keyword(0);
  const auto* field = std::ranges::find(interval_fields, name, &IntervalField::name);
  if (field == interval_fields.end() || !call.type(1).is(field->kind)) throw no_such_field(call, name);
  return call.lift(Type::bigint(), field->of, {1});
}

void add_shorthand(FunctionRegistry& registry, FunctionDoc doc, std::string_view field) {
  const auto resolve = [field](CallSite& call) {
    return call.call("EXTRACT", {literal(constant_text(Type::string().not_null(), field)), call.argument(0)});
  };
  registry.add(std::move(doc)).overload({param::time_point}, resolve).overload({param::interval}, resolve);
}

/// An hour that the clocks repeat must stay in its own repetition, so short units keep the instant's offset.
Timestamp from_rounded(const ZonedPoint& point, Timestamp instant, Timestamp local, const TimeUnit& unit) {
  const bool is_short = unit.months == 0 && unit.nanos <= millis_per_hour * nanos_per_milli;
  if (is_short) return {local.millis - point.zone.offset_at(instant.millis), local.nanos};
  return point.from_local(local);
}

template <class Point>
Point::Value from_rounded(const Point& point, typename Point::Value /*value*/, Timestamp local,
                          const TimeUnit& /*unit*/) {
  return point.from_local(local);
}

template <Timestamp (TimeUnit::*Round)(Timestamp) const>
ExprPtr resolve_rounding(CallSite& call) {
  const std::string name = call.keyword(1);
  const std::optional<TimeUnit> unit = TimeUnit::named(name);
  if (!unit) throw call.error(fmt::format("{} is no unit to round to", name));
  const bool lacks_unit = unit->months > 0 || unit->nanos > millis_per_hour * nanos_per_milli;
  if (call.type(0).is(TypeKind::time) && lacks_unit) return call.argument(0);
  return with_point(call.type(0), call.settings().zone, [&]<class Point>(const Point& point) {
    const auto round = [point, unit = *unit](Point::Value value) {
      return from_rounded(point, value, (unit.*Round)(point.to_local(value)), unit);
    };
    return call.lift(call.type(0), round, {0});
  });
}

}  // namespace

void add_time_field_functions(FunctionRegistry& registry) {
  registry.begin_family("Fields of dates and times");

  registry
      .add(
          {"EXTRACT", "EXTRACT(field FROM t)",
           "A field of a time or an interval: MILLENNIUM to NANOSECOND, DOY, DOW, ISODOW, ISOYEAR or EPOCH."})
      .overload({param::text, param::time_point}, resolve_extract)
      .overload({param::text, param::interval}, resolve_extract_from_interval);
  add_shorthand(registry, {"YEAR", "YEAR(t)", "The year."}, "YEAR");
  add_shorthand(registry, {"QUARTER", "QUARTER(t)", "The quarter, from 1 to 4."}, "QUARTER");
  add_shorthand(registry, {"MONTH", "MONTH(t)", "The month, from 1 to 12."}, "MONTH");
  add_shorthand(registry, {"WEEK", "WEEK(t)", "The ISO week, from 1 to 53."}, "WEEK");
  add_shorthand(registry, {"DAYOFYEAR", "DAYOFYEAR(t)", "The day of the year, from 1 to 366."}, "DOY");
  add_shorthand(registry, {"DAYOFMONTH", "DAYOFMONTH(t)", "The day of the month, from 1 to 31."}, "DAY");
  add_shorthand(registry, {"DAYOFWEEK", "DAYOFWEEK(t)", "From 1 for Sunday to 7 for Saturday."}, "DOW");
  add_shorthand(registry, {"HOUR", "HOUR(t)", "The hour, from 0 to 23."}, "HOUR");
  add_shorthand(registry, {"MINUTE", "MINUTE(t)", "The minute, from 0 to 59."}, "MINUTE");
  add_shorthand(registry, {"SECOND", "SECOND(t)", "The second, from 0 to 59."}, "SECOND");
  registry.add({"FLOOR", "FLOOR(t TO unit)", "The start of the unit that holds `t`; weeks start on Sunday."})
      .overload({param::time_point, param::text}, resolve_rounding<&TimeUnit::floor>);
  registry.add({"CEIL", "CEIL(t TO unit)", "The first start of a unit that is not before `t`."})
      .overload({param::time_point, param::text}, resolve_rounding<&TimeUnit::ceil>);
}

}  // namespace weir
