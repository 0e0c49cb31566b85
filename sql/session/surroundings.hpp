#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "weir/options.hpp"

namespace weir::session {

/// Values of the environment, by name.
using Variables = std::map<std::string, std::string>;

/// Those of this process that `text` has a `${env:NAME}` for.
Variables variables_in(std::string_view text);

/// What SQL takes from the process that was given it. A node plans with those of its client; what is unset
/// is this process's own.
struct Surroundings {
  /// The value of a table's option, with those `variables` and the `directory` filled in.
  std::string option_value(std::string_view connector, const Option& option) const;
  /// The same for a setting.
  Option setting(Option written) const;

  /// What relative paths start from.
  std::optional<std::string> directory;
  Variables variables;
  std::optional<Millis> start_time;
  /// Tells this run of a statement from all others.
  std::optional<std::string> run_tag;
  /// Settings that keep these values, whatever a script says.
  std::map<std::string, std::string> pinned_settings;
};

}  // namespace weir::session
