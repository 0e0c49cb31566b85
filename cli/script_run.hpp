#pragma once

#include "cli/command.hpp"
#include "cli/console.hpp"

namespace weir::cli {

/// Runs a script to its end, its first error or a stop signal, and prints all that it gives.
ExitStatus run_script(Session& session, Script script, Console& console, ResultStyle style);

}  // namespace weir::cli
