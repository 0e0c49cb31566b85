#pragma once

#include <optional>

#include "weir/time_zone.hpp"
#include "weir/values.hpp"

namespace weir {

/// What integer and decimal arithmetic does when a result does not fit its type.
enum class Overflow : uint8_t {
  error,
  /// Integers wrap around, and decimals become NULL.
  flink,
};

/// Lets stateful operators hold changes back, and emit only their net effect.
struct MiniBatch {
  /// Emit after so many input rows,
  int64_t rows;
  /// or this long after the first of them.
  Millis latency;
};

enum class NotNullEnforcer : uint8_t { error, drop };

/// The session settings that planning and running a statement depend on.
struct Settings {
  bool batch_mode = false;
  int parallelism = 1;
  RowIndex max_rows = 4096;
  TimeZone zone;
  Overflow overflow = Overflow::error;
  std::optional<MiniBatch> mini_batch;
  NotNullEnforcer not_null_enforcer = NotNullEnforcer::error;
  bool cdc_events_duplicate = false;
  Millis auto_watermark_interval = 200;
  std::optional<Millis> source_idle_timeout;
};

}  // namespace weir
