#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>

namespace weir::cli {
namespace {

void add_settings_option(CLI::App& command, Arguments& arguments) {
  const auto add = [&arguments](const std::vector<std::string>& settings) {
    for (const std::string& setting : settings) {
      const size_t equals = setting.find('=');
      if (equals == std::string::npos) throw CLI::ValidationError{"-D", "expected key=value"};
      arguments.settings.emplace_back(setting.substr(0, equals), setting.substr(equals + 1));
    }
  };
  command
      .add_option_function<std::vector<std::string>>("-D", add, "A setting, as SET would give it; may repeat")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

}  // namespace

std::variant<Arguments, ExitStatus> parse_arguments(int count, const char* const* words) {
  Arguments arguments;
  CLI::App app{"weir runs Flink SQL, without a JVM.", "weir"};
  app.set_version_flag("--version", "weir " WEIR_VERSION);
  app.require_subcommand(0, 1);

  CLI::App& run = *app.add_subcommand("run", "Run a script's statements in order");
  add_settings_option(run, arguments);
  run.add_option("--output", arguments.output,
                 "How to print results; default: table on a terminal, else tableau")
      ->check(CLI::IsMember({"csv", "json", "table", "tableau"}));
  run.add_flag("--fresh", arguments.fresh, "Discard the checkpoints of an earlier run, and start over");
  run.add_option("SCRIPT", arguments.scripts, "A SQL file, or - for standard input")->required()->expected(1);

  CLI::App& check = *app.add_subcommand("check", "Plan scripts without running them, and list every problem");
  add_settings_option(check, arguments);
  check.add_option("SCRIPT", arguments.scripts, "SQL files, or - for standard input")->required();

  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitStatus::success : ExitStatus::wrong_call;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return ExitStatus::wrong_call;
  }
  arguments.command = check.parsed() ? Arguments::Command::check : Arguments::Command::run;
  return arguments;
}

}  // namespace weir::cli
