#pragma once

#include <span>
#include <string>

#include "weir/options.hpp"

namespace weir::session {

/// Throws if the key, which is not among the `declared` ones, looks like one of them and like none of
/// Flink's.
void refuse_misspelt_setting(const Option& option, std::span<const std::string> declared);

/// Also throws if the setting would change results on Flink. Otherwise returns a notice that it has no
/// effect.
std::string accept_foreign_setting(const Option& option, std::span<const std::string> declared);

}  // namespace weir::session
