#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/errors.hpp"
#include "core/time_text.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/functions/time_points.hpp"
#include "expressions/overflow.hpp"
#include "expressions/time/time_unit.hpp"

namespace weir {
namespace {

constexpr int millis_precision = 3;

int64_t checked_interval(Int128 value) {
  if (value > end_of_time || value < -end_of_time) throw input_error("the interval is too long");
  return static_cast<int64_t>(value);
}

/// A date moves by whole days only.
Timestamp shift(const DatePoint& /*point*/, Timestamp date, Millis millis) {
  return add_millis(date, millis - (millis % millis_per_day));
}
Timestamp shift(const TimePoint& /*point*/, Timestamp time, Millis millis) {
  return add_millis(time, millis % millis_per_day);
}
Timestamp shift(const TimestampPoint& /*point*/, Timestamp time, Millis millis) {
  return add_millis(time, millis);
}

/// As in Flink, an instant moves on the calendar of UTC, so a day is always 24 hours.
ExprPtr shift_by_interval(CallSite& call, size_t time, size_t interval, int64_t sign) {
  const Type type = call.type(time);
  const std::optional<int64_t> constant = call.constant_integer(interval);
  call.fallible(!constant);
  return with_point(type, [&]<class Point>(const Point& point) {
    if (call.type(interval).is(TypeKind::interval_months)) {
      const auto move = [point, sign](Point::Value value, int64_t months) {
        return point.from_local(add_months(point.to_local(value), sign * months));
      };
      return call.lift(type, move, {time, interval});
    }
    const bool may_add_digits =
        type.precision() < millis_precision && (!constant || *constant % millis_per_second != 0);
    const auto move = [point, sign, may_add_digits, precision = type.precision()](Point::Value value,
                                                                                  Millis millis) {
      const Timestamp moved = shift(point, point.to_local(value), sign * millis);
      return point.from_local(may_add_digits ? truncate(moved, precision) : moved);
    };
    return call.lift(type, move, {time, interval});
  });
}

Resolver shifting(size_t time, size_t interval, int64_t sign) {
  return [=](CallSite& call) { return shift_by_interval(call, time, interval, sign); };
}

Resolver summing(int64_t sign) {
  return [sign](CallSite& call) -> ExprPtr {
    if (call.type(0).kind() != call.type(1).kind()) return nullptr;
    return call.fallible().lift(call.type(0), [sign](int64_t left, int64_t right) {
      return checked_interval(left + (Int128{sign} * right));
    });
  };
}

Resolver multiplying(size_t interval, size_t factor) {
  return [=](CallSite& call) {
    call.fallible();
    if (call.type(factor).is_integer()) {
      return call.lift(call.type(interval),
                       [](int64_t left, int64_t right) { return checked_interval(Int128{left} * right); });
    }
    call.cast(factor, Type::float64());
    const auto multiply = [](int64_t length, double times) {
      const double product = static_cast<double>(length) * times;
      return checked_interval(std::abs(product) < 0x1p63 ? std::llround(product) : Int128{end_of_time} + 1);
    };
    return call.lift(call.type(interval), multiply, {interval, factor});
  };
}

ExprPtr resolve_division(CallSite& call) {
  return call.fallible().lift(call.type(0), [](int64_t length, int64_t parts) {
    if (parts == 0) throw input_error("division by zero");
    return checked_interval(Int128{length} / parts);
  });
}

TimeUnit unit_of(const CallSite& call) {
  const std::string name = call.keyword(0);
  if (const std::optional<TimeUnit> unit = TimeUnit::named(name)) return *unit;
  throw call.error(fmt::format("{} is no length of time", name));
}

/// A date becomes a timestamp, and a timestamp gains digits, if the unit needs them.
Type type_with_room_for(const TimeUnit& unit, const Type& type) {
  if (unit.months > 0 || unit.nanos >= millis_per_day * nanos_per_milli || type.is(TypeKind::time))
    return type;
  const int digits = unit.nanos > nanos_per_milli
                         ? 0
                         : fraction_digits({unit.nanos / nanos_per_milli, unit.nanos % nanos_per_milli});
  if (type.is(TypeKind::date)) return Type::timestamp(std::max(digits, 6));
  return Type{type.kind(), std::max(digits, type.precision())};
}

ExprPtr resolve_timestampadd(CallSite& call) {
  const TimeUnit unit = unit_of(call);
  call.cast(2, type_with_room_for(unit, call.type(2)));
  if (unit.months == 0 && unit.nanos < nanos_per_milli) {
    if (!call.type(2).is_timestamp()) throw call.error(fmt::format("a TIME has no {}", unit.name));
    const auto add = [unit](int64_t count, Timestamp time) {
      return add_nanos(time, Int128{count} * unit.nanos);
    };
    return call.fallible().lift(call.type(2), add, {1, 2});
  }
  const Column one =
      unit.months > 0 ? constant<int64_t>(Type::interval_months().not_null(), unit.months)
                      : constant<int64_t>(Type::interval_millis().not_null(), unit.nanos / nanos_per_milli);
  return call.call("+", {call.argument(2), call.call("*", {literal(one), call.argument(1)})});
}

/// Gives one kind to the two times that follow a unit; false if they have none in common.
bool unify_times(CallSite& call) {
  if (call.type(1).is(TypeKind::time) != call.type(2).is(TypeKind::time)) return false;
  if (call.type(1).kind() == call.type(2).kind()) return true;
  const bool is_zoned = call.type(1).is(TypeKind::timestamp_ltz) || call.type(2).is(TypeKind::timestamp_ltz);
  for (const size_t index : {1, 2}) {
    call.cast(index,
              Type{is_zoned ? TypeKind::timestamp_ltz : TypeKind::timestamp, call.type(index).precision()});
  }
  return true;
}

/// As in Flink, the unit only chooses between an interval of months and one of milliseconds.
ExprPtr resolve_interval_between(CallSite& call) {
  const bool in_months = unit_of(call).months > 0;
  if (!call.type(1).is_datetime() || !call.type(2).is_datetime() || !unify_times(call)) {
    throw input_error("a unit cannot follow the difference of {} and {}",
                      call.type(2).with_nullable(true).to_string(),
                      call.type(1).with_nullable(true).to_string())
        .at(call.span())
        .hint("if it is the column's name, put AS before it");
  }
  const TimeUnit step = in_months ? TimeUnit{.months = 1} : TimeUnit{.nanos = nanos_per_milli};
  return with_point(call.type(1), [&]<class Point>(const Point& point) {
    const auto subtract = [point, step](Point::Value from, Point::Value to) {
      return static_cast<int64_t>(step.between(point.to_local(from), point.to_local(to)));
    };
    return call.lift(in_months ? Type::interval_months() : Type::interval_millis(), subtract, {1, 2});
  });
}

ExprPtr resolve_timestampdiff(CallSite& call) {
  const TimeUnit unit = unit_of(call);
  if (!unify_times(call)) return nullptr;
  const Type result = unit.nanos == 1 ? Type::bigint() : Type::integer();
  const IntegerRange range{result, call.settings().overflow};
  call.fallible(!range.wraps() && unit.months == 0 && unit.nanos <= millis_per_minute * nanos_per_milli);
  return with_point(call.type(1), [&]<class Point>(const Point& point) {
    const auto subtract = [point, unit, range, result](Point::Value from, Point::Value to) {
      const Int128 count = unit.between(point.to_local(from), point.to_local(to));
      if (const std::optional<int64_t> fitted = range.fit_wide(count)) return *fitted;
      throw overflow_error(fmt::format("the number of {}S", unit.name), result);
    };
    return call.lift(result, subtract, {1, 2});
  });
}

/// Periods hold both of their ends, which may come in either order.
ExprPtr resolve_overlaps(CallSite& call) {
  for (const size_t end : {1, 3}) {
    if (call.type(end).is_interval())
      call.replace(end, call.call("+", {call.argument(end - 1), call.argument(end)}));
  }
  return with_point(call.unify_all(), [&]<class Point>(const Point&) {
    using Value = Point::Value;
    return call.lift(Type::boolean(), [](Value start, Value end, Value other_start, Value other_end) {
      return std::max(start, end) >= std::min(other_start, other_end) &&
             std::max(other_start, other_end) >= std::min(start, end);
    });
  });
}

}  // namespace

void add_time_arithmetic_functions(FunctionRegistry& registry) {
  using param::integer, param::interval, param::numeric, param::text, param::time_point;
  registry.begin_family("Arithmetic on dates and times");

  registry
      .add({"+", "t + interval",
            "A later time, or the sum of two intervals; a day past the end of a month becomes its last."})
      .overload({time_point, interval}, shifting(0, 1, 1))
      .overload({interval, time_point}, shifting(1, 0, 1))
      .overload({interval, interval}, summing(1))
      .overload({interval}, [](CallSite& call) { return call.argument(0); });
  registry.add({"-", "t - interval", "An earlier time, or the difference of two intervals."})
      .overload({time_point, interval}, shifting(0, 1, -1))
      .overload({interval, interval}, summing(-1))
      .overload({interval}, [](CallSite& call) {
        return call.lift(call.type(0), [](int64_t length) { return -length; });
      });
  registry.add({"*", "interval * n", "`n` times the interval."})
      .overload({interval, numeric}, multiplying(0, 1))
      .overload({numeric, interval}, multiplying(1, 0));
  registry.add({"/", "interval / n", "An `n`th of the interval, in whole months or milliseconds."})
      .overload({interval, integer}, resolve_division);
  registry.add({"TIMESTAMPADD", "TIMESTAMPADD(unit, n, t)", "`t` moved by `n` units."})
      .overload({text, integer, time_point}, resolve_timestampadd);
  registry
      .add({"TIMESTAMPDIFF", "TIMESTAMPDIFF(unit, from, to)", "The whole units from one time to another."})
      .overload({text, time_point, time_point}, resolve_timestampdiff);
  registry
      .add({"INTERVAL BETWEEN", "(to - from) unit",
            "The interval between two times: of months for YEAR or MONTH, otherwise of milliseconds."})
      .overload({text, param::any, param::any}, resolve_interval_between);
  registry
      .add({"OVERLAPS", "(start, end) OVERLAPS (start, end)",
            "Whether two periods share a moment; an end may be an interval."})
      .overload({time_point, param::any, time_point, param::any}, resolve_overlaps);
}

}  // namespace weir
