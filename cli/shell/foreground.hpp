#pragma once

#include <cstdint>

#include "cli/console.hpp"
#include "cli/shell/terminal.hpp"

namespace weir::cli {

enum class Ending : uint8_t { done, failed, interrupted };

/// Executes one statement while a person watches: its result is paged or printed, and Ctrl-C stops it.
Ending execute_in_foreground(Script statement, Session& session, Terminal& terminal, Console& console);

}  // namespace weir::cli
