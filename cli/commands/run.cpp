#include "cli/commands/commands.hpp"
#include "cli/script_run.hpp"
#include "cli/session_options.hpp"
#include "cli/stop_signals.hpp"

namespace weir::cli {
namespace {

ResultStyle style_named(std::string_view name) {
  if (name == "csv") return ResultStyle::csv;
  if (name == "json") return ResultStyle::json;
  return name == "table" ? ResultStyle::table : ResultStyle::tableau;
}

class RunCommand final : public Command {
public:
  Usage usage() override {
    Usage usage{.name = "run",
                .summary = "Run a script's statements in order",
                .parameters = {{.names = "SCRIPT",
                                .help = "A SQL file, or - for standard input",
                                .take = [this](const std::string& path) { path_ = path; },
                                .required = true,
                                .completion = Parameter::Completion::file},
                               {.names = "--output",
                                .value_name = "STYLE",
                                .help = "How to print results; by default, as a table to read",
                                .take = [this](const std::string& name) { style_ = style_named(name); },
                                .choices = {"csv", "json", "table", "tableau"}}},
                .examples = {{"weir run orders.sql", "Run a script"},
                             {"weir run -D parallelism.default=4 --output csv report.sql > report.csv",
                              "Use four partitions, and save the result"},
                             {"echo 'SELECT 1 + 1' | weir run -", "Read the script from a pipe"}}};
    options_.declare(usage);
    return usage;
  }

  ExitStatus execute() override {
    Script script = read_script(path_);
    block_stop_signals();
    Console console;
    const OpenSession opened = options_.open(*console.make_printer(style_));
    console.attach(*opened.session);
    return run_script(*opened.session, std::move(script), console, style_);
  }

private:
  SessionOptions options_{SessionOptions::Purpose::running};
  std::string path_;
  ResultStyle style_ = ResultStyle::automatic;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace weir::cli
