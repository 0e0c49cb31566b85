#include "sql/session/restart_strategy.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/calendar.hpp"

namespace weir::session {

RestartStrategy RestartStrategy::never() {
  RestartStrategy strategy;
  strategy.type_ = Type::none;
  return strategy;
}

void RestartStrategy::declare(OptionTable& table) {
  table
      .add("restart-strategy.type", type_,
           {{"exponential-delay", Type::exponential_delay},
            {"exponentialdelay", Type::exponential_delay},
            {"fixed-delay", Type::fixed_delay},
            {"fixeddelay", Type::fixed_delay},
            {"failure-rate", Type::failure_rate},
            {"failurerate", Type::failure_rate},
            {"none", Type::none},
            {"off", Type::none},
            {"disable", Type::none}})
      .alias("restart-strategy")
      .doc(
          "How an INSERT that stores checkpoints restarts when a server or a disk fails: "
          "`exponential-delay`, `fixed-delay`, `failure-rate` or `none`.");
  const auto add_delay = [&table](std::string key, Duration& delay, std::string doc) {
    table.add(std::move(key), delay).at_most(millis_per_day).doc(std::move(doc));
  };
  const std::string exponential = "restart-strategy.exponential-delay.";
  add_delay(exponential + "initial-backoff", initial_backoff_, "The first wait.");
  add_delay(exponential + "max-backoff", max_backoff_, "The longest wait.");
  table.add(exponential + "backoff-multiplier", backoff_multiplier_)
      .at_least(1)
      .doc("How much each wait grows.");
  table.add(exponential + "reset-backoff-threshold", reset_threshold_)
      .doc("After so long without a failure, the waits start anew.");
  table.add(exponential + "attempts-before-reset-backoff", backoff_attempts_)
      .at_least(0)
      .doc("The most restarts until then. Unset: no limit.");
  table.add("restart-strategy.fixed-delay.attempts", fixed_attempts_).at_least(0).doc("The most restarts.");
  add_delay("restart-strategy.fixed-delay.delay", fixed_delay_, "The wait before each.");
  table.add("restart-strategy.failure-rate.max-failures-per-interval", rate_failures_)
      .at_least(0)
      .doc("The most restarts in one interval.");
  table.add("restart-strategy.failure-rate.failure-rate-interval", rate_interval_).doc("That interval.");
  add_delay("restart-strategy.failure-rate.delay", rate_delay_, "The wait before each restart.");
}

std::optional<Millis> RestartStrategy::after_failure(Millis now) {
  switch (type_) {
    case Type::fixed_delay:
      return attempts_++ < fixed_attempts_ ? std::optional{fixed_delay_.millis} : std::nullopt;
    case Type::failure_rate: return within_rate(now);
    case Type::exponential_delay: return next_backoff(now);
    default: return std::nullopt;
  }
}

std::optional<Millis> RestartStrategy::within_rate(Millis now) {
  std::erase_if(recent_failures_, [&](Millis time) { return now - time > rate_interval_.millis; });
  recent_failures_.push_back(now);
  return std::ssize(recent_failures_) <= rate_failures_ ? std::optional{rate_delay_.millis} : std::nullopt;
}

std::optional<Millis> RestartStrategy::next_backoff(Millis now) {
  if (now - std::exchange(last_failure_, now) > reset_threshold_.millis) attempts_ = 0;
  if (backoff_attempts_ && attempts_ >= *backoff_attempts_) return std::nullopt;
  const double grown =
      static_cast<double>(initial_backoff_.millis) * std::pow(backoff_multiplier_, attempts_++);
  return static_cast<Millis>(std::min(static_cast<double>(max_backoff_.millis), grown));
}

}  // namespace weir::session
