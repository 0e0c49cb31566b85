// The only file that includes CLI11, which is slow to compile.
#include "cli/command_line.hpp"

#include <algorithm>

#include <CLI/CLI.hpp>

#include "weir/error.hpp"
#include "weir/version.hpp"

namespace weir::cli {
namespace {

void add_parameter(CLI::App& command, const Parameter& parameter) {
  const auto take = [parameter](const std::vector<std::string>& values) {
    try {
      for (const std::string& value : values) parameter.take(value);
    } catch (const Error& error) {
      throw CLI::ValidationError{parameter.names, error.what()};
    }
  };
  if (parameter.value_name.empty() && !parameter.is_operand()) {
    command.add_flag_callback(parameter.names, [take] { take({""}); }, parameter.help);
    return;
  }
  CLI::Option& option =
      *command.add_option_function<std::vector<std::string>>(parameter.names, take, parameter.help);
  option.type_name(parameter.value_name)->required(parameter.required);
  option.allow_extra_args(parameter.is_operand() && parameter.repeats);
  if (!parameter.repeats) option.expected(1);
  if (!parameter.choices.empty()) option.check(CLI::IsMember(parameter.choices));
}

std::string examples_text(const std::vector<Usage::Example>& examples) {
  std::string text = "Examples:";
  for (const auto& [call, purpose] : examples)
    text.append("\n  # ").append(purpose).append("\n  ").append(call);
  return text;
}

}  // namespace

std::variant<Command*, ExitStatus> parse_command_line(const Commands& commands,
                                                      std::vector<std::string> words) {
  CLI::App app{"weir runs Flink SQL, without a JVM.", "weir"};
  app.set_version_flag("--version", std::string{"weir "} + version);
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("Positionals", "Operands");

  Command* chosen = nullptr;
  std::vector<Usage::Example> first_examples;
  for (const auto& command : commands) {
    const Usage usage = command->usage();
    CLI::App& parser = *app.add_subcommand(usage.name, usage.summary)->group("Commands");
    for (const Parameter& parameter : usage.parameters) add_parameter(parser, parameter);
    parser.callback([&chosen, &command] { chosen = command.get(); });
    if (usage.examples.empty()) continue;
    parser.footer(examples_text(usage.examples));
    first_examples.push_back(usage.examples.front());
  }
  app.footer(examples_text(first_examples) + "\n\n`weir COMMAND --help` says more about a command.");

  try {
    std::ranges::reverse(words);  // CLI11 takes them from the back.
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitStatus::success : ExitStatus::wrong_call;
  }
  if (chosen != nullptr) return chosen;
  std::cerr << app.help();
  return ExitStatus::wrong_call;
}

}  // namespace weir::cli
