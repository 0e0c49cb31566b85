#pragma once

#include "cli/command.hpp"
#include "cli/console.hpp"

/// The two ways in which the shell reads statements. In neither does an error end it, nor a job outlive it.
namespace weir::cli {

/// With a person at the terminal. `Terminal::block_signals` must have been called.
ExitStatus run_interactive_shell(Session& session, Console& console);

/// Executes each statement as it arrives on standard input. At its end, it waits for the jobs in the
/// background.
ExitStatus run_piped_shell(Session& session, Console& console);

}  // namespace weir::cli
