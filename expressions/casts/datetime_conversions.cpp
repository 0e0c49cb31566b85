#include "core/calendar.hpp"
#include "expressions/casts/conversion.hpp"
#include "expressions/lift.hpp"

namespace weir {
namespace {

/// The zone in which values of `type` turn into wall-clock readings and back.
TimeZone zone_of(const Type& type, const Conversion& conversion) {
  const bool changes_kind = conversion.from.kind() != conversion.to.kind();
  return changes_kind && type.is(TypeKind::timestamp_ltz) ? conversion.zone : TimeZone{};
}

}  // namespace

ColumnFunction convert_datetime(const Conversion& conversion) {
  const TimeZone from_zone = zone_of(conversion.from, conversion);
  const TimeZone to_zone = zone_of(conversion.to, conversion);
  const int precision = conversion.to.precision();

  if (!conversion.from.is_timestamp()) {
    if (conversion.to.is(TypeKind::time)) {
      return lift([precision](int64_t time) { return truncate({time, 0}, precision).millis; });
    }
    const Millis unit = conversion.from.is(TypeKind::date) ? millis_per_day : 1;
    return lift([=](int64_t value) { return to_zone.to_instant(truncate({value * unit, 0}, precision)); });
  }
  switch (conversion.to.kind()) {
    case TypeKind::date: return lift([=](Timestamp time) { return date_of(from_zone.to_local(time)); });
    case TypeKind::time:
      return lift([=](Timestamp time) { return time_of_day(truncate(from_zone.to_local(time), precision)); });
    default:
      return lift(
          [=](Timestamp time) { return to_zone.to_instant(truncate(from_zone.to_local(time), precision)); });
  }
}

}  // namespace weir
