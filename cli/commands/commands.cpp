#include "cli/commands/commands.hpp"

namespace weir::cli {

Commands all_commands() {
  Commands commands;
  commands.push_back(make_shell_command());
  commands.push_back(make_run_command());
  commands.push_back(make_check_command());
  commands.push_back(make_node_command());
  commands.push_back(make_certs_command());
  commands.push_back(make_completion_command());
  return commands;
}

}  // namespace weir::cli
