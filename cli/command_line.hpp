#pragma once

#include <string>
#include <variant>
#include <vector>

#include "cli/command.hpp"

namespace weir::cli {

/// Picks the command that `words` name, and gives its parameters their values. Gives a status instead if the
/// call is complete: it asked for help or the version, or was wrong.
std::variant<Command*, ExitStatus> parse_command_line(const Commands& commands,
                                                      std::vector<std::string> words);

}  // namespace weir::cli
