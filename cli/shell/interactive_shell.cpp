#include "cli/jobs.hpp"
#include "cli/shell/errand.hpp"
#include "cli/shell/foreground.hpp"
#include "cli/shell/help.hpp"
#include "cli/shell/line_editor.hpp"
#include "cli/shell/shell.hpp"
#include "cli/shell/statements.hpp"
#include "core/ascii.hpp"
#include "core/wording.hpp"
#include "weir/version.hpp"

namespace weir::cli {
namespace {

class InteractiveShell {
public:
  InteractiveShell(Session& session, Console& console) : session_{session}, console_{console} {}

  ExitStatus run() {
    console_.write(stdout, std::string{"weir "} + version + ". Statements end with ; and HELP says more.\n");
    while (const std::optional<std::string> text = editor_.read()) {
      if (!carry_out(*text)) return leave();
    }
    console_.write(stdout, "\n");
    return leave();
  }

private:
  /// False if the shell is to end.
  bool carry_out(std::string_view text) {
    for (const std::string_view statement : split_statements(text).statements) {
      const std::optional<ShellCommand> command = shell_command_in(statement);
      if (command == ShellCommand::exit) return false;
      if (command) console_.write(stdout, command == ShellCommand::help ? help_text : "\x1b[H\x1b[2J");
      if (command || is_blank(statement)) continue;
      Script script{"<input>", std::string{ascii::trim(statement)}};
      if (execute_in_foreground(std::move(script), session_, terminal_, console_) == Ending::interrupted)
        break;
    }
    return true;
  }

  ExitStatus leave() {
    const size_t running = running_jobs(session_).size();
    if (running > 0) console_.write(stderr, "stopping " + counted(running, "job") + "\n");
    const Errand errand{terminal_, [this] {
                          stop_everything(session_);
                          wait_for_jobs(session_);
                        }};
    while (!errand.is_done()) {
      if (terminal_.wait().kind == Terminal::Event::Kind::interrupt)
        console_.write(stderr, "note: sinks are still committing; Ctrl-\\ ends weir at once\n");
    }
    return ExitStatus::success;
  }

  Session& session_;
  Console& console_;
  Terminal terminal_;
  LineEditor editor_{terminal_, console_, session_};
};

}  // namespace

ExitStatus run_interactive_shell(Session& session, Console& console) {
  return InteractiveShell{session, console}.run();
}

}  // namespace weir::cli
