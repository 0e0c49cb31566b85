#pragma once

#include <optional>
#include <string>

#include "core/settings.hpp"
#include "sql/planner/plan_options.hpp"
#include "sql/session/restart_strategy.hpp"
#include "weir/options.hpp"
#include "weir/session.hpp"

namespace weir::session {

/// What SET and RESET change. A refused change leaves it as it was.
class Configuration {
public:
  Configuration();
  /// Throws as `set` would, but passes over the keys that mean nothing here.
  Configuration(Options initial, Options given) : initial_{std::move(initial)} { assign(std::move(given)); }

  /// Returns a notice if the setting has no effect.
  std::optional<std::string> set(const Option& option);
  /// Also makes it the value that `reset` returns to.
  std::optional<std::string> set_initial(const Option& option);
  /// Only the option's key and span count.
  void reset(const Option& option);
  void reset_all() { assign(initial_); }

  const Options& initial() const { return initial_; }
  const Options& given() const { return given_; }
  const Settings& settings() const { return settings_; }
  const std::optional<std::string>& job_name() const { return job_name_; }
  const ResultDisplay& result_display() const { return result_display_; }
  /// But for their checkpoints.
  /// For one job, which gets a box of dead letters to itself.
  JobOptions job_options() const;
  const std::optional<std::string>& checkpoint_folder() const { return checkpoint_folder_; }
  const RestartStrategy& restart_strategy() const { return restart_strategy_; }
  const plan::PlanOptions& plan_options() const { return plan_options_; }
  /// Unset if jobs run in this process.
  const std::optional<Cluster>& cluster() const { return cluster_; }
  bool detaches() const { return detaches_; }

private:
  void assign(Options given);

  Options initial_;
  Options given_;
  std::optional<Cluster> cluster_;
  bool detaches_ = false;
  Settings settings_;
  std::optional<std::string> job_name_;
  ResultDisplay result_display_;
  JobOptions job_options_;
  std::optional<std::string> dead_letter_path_;
  std::optional<std::string> checkpoint_folder_;
  RestartStrategy restart_strategy_;
  plan::PlanOptions plan_options_;
};

}  // namespace weir::session
