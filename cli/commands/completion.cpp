#include <algorithm>

#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "core/wording.hpp"

namespace weir::cli {
namespace {

/// Takes the commands' names, the default one, and a `case` branch for each.
constexpr std::string_view script = R"(# Bash completion for weir, as `weir completion` prints it.
_weir_offer() {{
  [[ $1 == -W ]] || compopt -o filenames 2>/dev/null
  mapfile -t COMPREPLY < <(compgen "$@" -- "$word")
}}

_weir() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} command=${{COMP_WORDS[1]}}
  COMPREPLY=()
  if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
    _weir_offer -W '{}'
    return
  fi
  [[ $command == -* ]] && command={}
  case $command in
{}  esac
}}

complete -F _weir weir
)";

std::string names_between(const Parameter& option, char separator) {
  std::string names = option.names;
  std::ranges::replace(names, ',', separator);
  return names;
}

/// The bash command that offers a parameter's values.
std::string offer(const Parameter& parameter) {
  if (!parameter.choices.empty()) return fmt::format("_weir_offer -W '{}'", joined(parameter.choices, " "));
  switch (parameter.completion) {
    case Parameter::Completion::file: return "_weir_offer -f";
    case Parameter::Completion::folder: return "_weir_offer -d";
    default: return ":";
  }
}

std::string branch_of(const Usage& usage) {
  std::string options = "--help";
  std::string values;
  std::string operands = ":";
  for (const Parameter& parameter : usage.parameters) {
    if (parameter.is_operand()) {
      operands = offer(parameter);
      continue;
    }
    options += " " + names_between(parameter, ' ');
    if (!parameter.value_name.empty())
      values += fmt::format("        {}) {} ;;\n", names_between(parameter, '|'), offer(parameter));
  }
  return fmt::format(
      "    {})\n      case $previous in\n{}"
      "        *) if [[ $word == -* ]]; then _weir_offer -W '{}'; else {}; fi ;;\n      esac ;;\n",
      usage.name, values, options, operands);
}

class CompletionCommand final : public Command {
public:
  Usage usage() override {
    return {.name = "completion",
            .summary = "Print the script that completes weir's commands in bash",
            .examples = {{"source <(weir completion)", "Complete commands and options in this bash"}}};
  }

  ExitStatus execute() override {
    std::vector<Usage> usages;
    for (const auto& command : all_commands()) usages.push_back(command->usage());
    fmt::print(script, joined(usages, " ", &Usage::name), default_command, joined(usages, "", branch_of));
    return ExitStatus::success;
  }
};

}  // namespace

std::unique_ptr<Command> make_completion_command() { return std::make_unique<CompletionCommand>(); }

}  // namespace weir::cli
