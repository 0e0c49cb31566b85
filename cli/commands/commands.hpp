#pragma once

#include "cli/command.hpp"

namespace weir::cli {

/// The one that runs if none is named.
inline constexpr std::string_view default_command = "shell";

std::unique_ptr<Command> make_shell_command();
std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_node_command();
std::unique_ptr<Command> make_certs_command();
std::unique_ptr<Command> make_completion_command();

/// In the order that `--help` lists them.
Commands all_commands();

}  // namespace weir::cli
