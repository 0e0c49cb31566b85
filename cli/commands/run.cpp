#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/session_options.hpp"
#include "cli/stop_signals.hpp"

namespace weir::cli {
namespace {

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
                                .help = "How to print results; default: table on a terminal, else tableau",
                                .take = [this](const std::string& name) { style_ = name; },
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
    OpenSession opened;
    const auto stop = [&] { opened.session->stop(); };
    const auto console = make_console(style_, stop);
    opened = options_.open(*console);
    const StopSignals signals{stop};
    try {
      opened.session->run(std::move(script), *console);
      return ExitStatus::success;
    } catch (const Error& error) {
      write_to_standard_error(error.report());
      return ExitStatus::failure;
    }
  }

private:
  SessionOptions options_{SessionOptions::Purpose::running};
  std::string path_;
  std::string style_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace weir::cli
