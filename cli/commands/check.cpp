#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/session_options.hpp"
#include "core/wording.hpp"

namespace weir::cli {
namespace {

class CheckCommand final : public Command {
public:
  Usage usage() override {
    Usage usage{.name = "check",
                .summary = "Plan scripts without running them, and list every problem",
                .parameters = {{.names = "SCRIPT",
                                .help = "SQL files, or - for standard input",
                                .take = [this](const std::string& path) { paths_.push_back(path); },
                                .required = true,
                                .repeats = true,
                                .completion = Parameter::Completion::file}},
                .examples = {{"weir check jobs/*.sql", "See which of your Flink jobs weir can run"}}};
    options_.declare(usage);
    return usage;
  }

  ExitStatus execute() override {
    Console console;
    const auto printer = console.make_printer(ResultStyle::automatic);
    const OpenSession opened = options_.open(*printer);
    std::vector<Script> scripts;
    scripts.reserve(paths_.size());
    for (const std::string& path : paths_) scripts.push_back(read_script(path));

    size_t problems = 0;
    for (const Script& script : scripts) {
      for (const Error& error : opened.session->check(script, *printer)) {
        write_to_standard_error(error.report() + "\n");
        ++problems;
      }
    }
    write_to_standard_error(counted(problems, "problem") + " in " + counted(scripts.size(), "script") + "\n");
    return problems == 0 ? ExitStatus::success : ExitStatus::failure;
  }

private:
  SessionOptions options_{SessionOptions::Purpose::planning};
  std::vector<std::string> paths_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace weir::cli
