#include <algorithm>
#include <csignal>
#include <ranges>
#include <set>

#include "cli/command_line.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"

namespace weir::cli {
namespace {

bool is_option_of_a_command(const std::string& word) {
  return word.starts_with('-') && word != "-h" && word != "--help" && word != "--version";
}

/// The options of any command whose value is the next word.
std::set<std::string> options_with_values(const Commands& commands) {
  std::set<std::string> names;
  for (const auto& command : commands) {
    const Usage usage = command->usage();
    for (const Parameter& parameter : usage.parameters) {
      if (parameter.value_name.empty()) continue;
      for (const auto name : std::views::split(parameter.names, ',')) names.emplace(name.begin(), name.end());
    }
  }
  return names;
}

/// Options may come before the name of their command. Without a name, they are the default command's.
void put_command_first(const Commands& commands, std::vector<std::string>& words) {
  const std::set<std::string> valued = options_with_values(commands);
  auto word = words.begin();
  while (word != words.end() && word->starts_with('-')) {
    std::ranges::advance(word, valued.contains(*word) ? 2 : 1, words.end());
  }
  const auto is_named = [&](const auto& command) { return command->usage().name == *word; };
  if (word != words.end() && std::ranges::any_of(commands, is_named)) {
    std::rotate(words.begin(), word, word + 1);
  } else {
    words.emplace(words.begin(), default_command);
  }
}

ExitStatus execute(std::vector<std::string> words) {
  const Commands commands = all_commands();
  if (words.empty() || is_option_of_a_command(words.front())) put_command_first(commands, words);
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
