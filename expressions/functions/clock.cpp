#include <cstdint>

#include "core/calendar.hpp"
#include "expressions/functions/families.hpp"

namespace weir {
namespace {

/// When a function reads the clock in batch mode. In streaming mode, all read it as rows pass.
enum class InBatchMode : uint8_t { at_start, as_rows_pass };

template <class Value>
Resolver reading(const Type& type, InBatchMode moment, Value (*convert)(Millis now, const TimeZone& zone)) {
  return [type = type.not_null(), moment, convert](CallSite& call) {
    const ExprContext& context = call.context();
    if (moment == InBatchMode::at_start && context.settings.batch_mode) {
      return literal(constant<Value>(type, convert(context.start_time, context.settings.zone)), call.span());
    }
    const auto fill = [clock = context.clock, zone = context.settings.zone, convert](
                          std::span<const Column> /*inputs*/, const Selection& rows, ColumnBuilder& out) {
      const Value now = convert(clock->now(), zone);
      for (const RowIndex row : rows) out.set<Value>(row, now);
    };
    return call.nondeterministic().compute(type, {.loop = fill});
  };
}

Timestamp instant(Millis now, const TimeZone& /*zone*/) { return {now}; }
int64_t epoch_seconds(Millis now, const TimeZone& /*zone*/) { return floor_div(now, millis_per_second); }
Timestamp local_timestamp(Millis now, const TimeZone& zone) { return {zone.to_local(now)}; }
int64_t local_date(Millis now, const TimeZone& zone) { return date_of(local_timestamp(now, zone)); }
Millis local_time(Millis now, const TimeZone& zone) {
  return time_of_day(truncate(local_timestamp(now, zone), 0));
}

}  // namespace

void add_clock_functions(FunctionRegistry& registry) {
  using enum InBatchMode;
  registry.begin_family("The clock");

  registry
      .add({"CURRENT_TIMESTAMP",
            "CURRENT_TIMESTAMP",
            "The present instant; in batch mode, the start of the query.",
            {"NOW"}})
      .overload({}, reading(Type::timestamp_ltz(3), at_start, instant));
  registry.add({"LOCALTIMESTAMP", "LOCALTIMESTAMP", "CURRENT_TIMESTAMP as the session's time zone shows it."})
      .overload({}, reading(Type::timestamp(3), at_start, local_timestamp));
  registry.add({"CURRENT_DATE", "CURRENT_DATE", "The date of LOCALTIMESTAMP."})
      .overload({}, reading(Type::date(), at_start, local_date));
  registry.add({"CURRENT_TIME", "CURRENT_TIME", "The time of LOCALTIMESTAMP.", {"LOCALTIME"}})
      .overload({}, reading(Type::time(), at_start, local_time));
  registry
      .add({"CURRENT_ROW_TIMESTAMP", "CURRENT_ROW_TIMESTAMP()", "The present instant, in batch mode too."})
      .overload({}, reading(Type::timestamp_ltz(3), as_rows_pass, instant));
  registry.add({"PROCTIME", "PROCTIME()", "The present instant, as a processing-time attribute."})
      .overload({}, reading(Type::timestamp_ltz(3), as_rows_pass, instant));
  registry.add({"UNIX_TIMESTAMP", "UNIX_TIMESTAMP()", "The seconds from 1970 to the present."})
      .overload({}, reading(Type::bigint(), as_rows_pass, epoch_seconds));
}

}  // namespace weir
