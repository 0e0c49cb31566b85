#include <csignal>

#include "cli/command_line.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"

namespace weir::cli {
namespace {

bool names_no_command(const std::vector<std::string>& words) {
  if (words.empty()) return true;
  const std::string& first = words.front();
  return first.starts_with('-') && first != "-h" && first != "--help" && first != "--version";
}

ExitStatus execute(std::vector<std::string> words) {
  if (names_no_command(words)) words.emplace(words.begin(), default_command);
  const Commands commands = all_commands();
  const auto parsed = parse_command_line(commands, std::move(words));
  if (const auto* status = std::get_if<ExitStatus>(&parsed)) return *status;
  try {
    return std::get<Command*>(parsed)->execute();
  } catch (const Error& error) {
    write_to_standard_error(error.report());
    return ExitStatus::wrong_call;
  }
}

}  // namespace
}  // namespace weir::cli

int main(int count, char** words) {
  // A closed pipe or socket then shows as an error where it is written, and sinks can still be flushed.
  std::signal(SIGPIPE, SIG_IGN);
  // So does a file that outgrows the process's limit.
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(weir::cli::execute({words + 1, words + count}));
}
