#pragma once

#include <deque>
#include <optional>

#include "weir/options.hpp"

namespace weir::session {

/// Flink's `restart-strategy.*` settings, and one job's failures so far.
class RestartStrategy {
public:
  static RestartStrategy never();

  void declare(OptionTable& table);

  /// How long to wait after a failure at `now`. Nothing, if it is time to give up.
  std::optional<Millis> after_failure(Millis now);

private:
  enum class Type : uint8_t { none, fixed_delay, failure_rate, exponential_delay };

  std::optional<Millis> within_rate(Millis now);
  std::optional<Millis> next_backoff(Millis now);

  Type type_ = Type::exponential_delay;
  int fixed_attempts_ = 1;
  Duration fixed_delay_{1000};
  int rate_failures_ = 1;
  Duration rate_interval_{60'000};
  Duration rate_delay_{1000};
  Duration initial_backoff_{1000};
  Duration max_backoff_{60'000};
  double backoff_multiplier_ = 1.5;
  Duration reset_threshold_{3'600'000};
  std::optional<int> backoff_attempts_;

  int64_t attempts_ = 0;
  Millis last_failure_ = 0;
  std::deque<Millis> recent_failures_;
};

}  // namespace weir::session
