#include "cli/shell/shell.hpp"

#include "cli/commands/commands.hpp"
#include "cli/script_run.hpp"
#include "cli/session_options.hpp"
#include "cli/shell/terminal.hpp"
#include "cli/stop_signals.hpp"
#include "sql/parser/parser.hpp"

namespace weir::cli {
namespace {

/// As in Flink, a file of -i only prepares the session.
void require_no_jobs(const Script& script) {
  parser::Parser parser{std::make_shared<const Script>(script)};
  while (const std::optional<syntax::Statement> statement = parser.next()) {
    const auto* table = std::get_if<syntax::CreateTable>(&statement->node);
    if (std::holds_alternative<syntax::QueryPtr>(statement->node) ||
        std::holds_alternative<syntax::StatementSet>(statement->node) || (table != nullptr && table->query)) {
      throw Error{"a file of -i cannot run a query or an INSERT"}
          .at(statement->span)
          .hint("use -f for those");
    }
  }
}

class ShellCommandLine final : public Command {
public:
  Usage usage() override {
    Usage usage{.name = std::string{default_command},
                .summary = "Open the SQL shell; the default command",
                .parameters = {{.names = "-i,--init",
                                .value_name = "FILE",
                                .help = "First define tables and settings from this file",
                                .take = [this](const std::string& path) { init_paths_.push_back(path); },
                                .repeats = true,
                                .completion = Parameter::Completion::file},
                               {.names = "-f,--file",
                                .value_name = "FILE",
                                .help = "Run this script instead of asking for statements",
                                .take = [this](const std::string& path) { script_path_ = path; },
                                .completion = Parameter::Completion::file}},
                .examples = {{"weir --catalog ~/tables", "Open the shell, and keep its tables for next time"},
                             {"weir -i tables.sql -f report.sql", "Define tables, run a script and leave"},
                             {"echo 'SHOW FUNCTIONS;' | weir", "Take statements from a pipe"}}};
    options_.declare(usage);
    return usage;
  }

  ExitStatus execute() override {
    std::vector<Script> inits;
    inits.reserve(init_paths_.size());
    for (const std::string& path : init_paths_) inits.push_back(read_script(path));
    std::optional<Script> script;
    if (script_path_) script = read_script(*script_path_);

    const bool is_interactive = !script && Terminal::is_available();
    is_interactive ? Terminal::block_signals() : block_stop_signals();
    Console console;
    const auto printer = console.make_printer(ResultStyle::automatic);
    const OpenSession opened = options_.open(*printer);
    Session& session = *opened.session;
    console.attach(session);
    try {
      for (Script& init : inits) {
        require_no_jobs(init);
        session.execute(std::move(init), *printer);
      }
    } catch (const Error& error) {
      console.write(stderr, error.report());
      return ExitStatus::failure;
    }
    if (script) return run_script(session, std::move(*script), console, ResultStyle::automatic);
    return is_interactive ? run_interactive_shell(session, console) : run_piped_shell(session, console);
  }

private:
  SessionOptions options_{SessionOptions::Purpose::running};
  std::vector<std::string> init_paths_;
  std::optional<std::string> script_path_;
};

}  // namespace

std::unique_ptr<Command> make_shell_command() { return std::make_unique<ShellCommandLine>(); }

}  // namespace weir::cli
