#include <algorithm>
#include <array>
#include <atomic>

#include <poll.h>
#include <unistd.h>

#include "cli/jobs.hpp"
#include "cli/progress.hpp"
#include "cli/shell/help.hpp"
#include "cli/shell/new_jobs.hpp"
#include "cli/shell/shell.hpp"
#include "cli/shell/statements.hpp"
#include "cli/stop_signals.hpp"
#include "core/wording.hpp"

namespace weir::cli {
namespace {

/// How long a stop may go unnoticed while the input is silent, in milliseconds.
constexpr int patience = 100;
/// Blank lines before a statement make an error name the input's own line. Past so many they would cost too
/// much.
constexpr size_t most_blank_lines = 10'000;

class PipedShell {
public:
  PipedShell(Session& session, Console& console) : session_{session}, console_{console} {}

  ExitStatus run() {
    const StopSignals signals{[this] {
      leaving_ = true;
      stop_everything(session_);
    }};
    while (!is_leaving() && read_more()) continue;
    if (!is_leaving()) carry_out_all(pending_.size());
    if (!is_leaving()) carry_out(pending_);

    if (is_leaving()) {
      stop_everything(session_);
    } else if (const size_t running = running_jobs(session_).size(); running > 0) {
      console_.write(stderr, "waiting for " + counted(running, "job") + "; Ctrl-C stops\n");
    }
    return wait_for_jobs(session_) && !failed_ ? ExitStatus::success : ExitStatus::failure;
  }

private:
  bool is_leaving() const { return leaving_ || console_.is_closed(); }

  /// False at the end of the input.
  bool read_more() {
    if (pollfd input{STDIN_FILENO, POLLIN}; poll(&input, 1, patience) <= 0) return true;
    std::array<char, 1 << 16> bytes{};
    const ssize_t size = read(STDIN_FILENO, bytes.data(), bytes.size());
    if (size <= 0) return false;
    const std::string_view chunk{bytes.data(), static_cast<size_t>(size)};
    pending_ += chunk;
    if (pending_.size() > Session::max_script_size) return false;
    if (chunk.find('\n') == std::string_view::npos) return true;
    // Only whole lines: half of one may look like a command, or like the end of a statement set.
    const size_t end = pending_.rfind('\n') + 1;
    const size_t start = std::string_view{pending_}.substr(0, pending_.size() - chunk.size()).rfind('\n') + 1;
    if (may_finish(std::string_view{pending_}.substr(start, end - start))) carry_out_all(end);
    return true;
  }

  /// Of the first `size` bytes that are pending, it leaves what is no whole statement.
  void carry_out_all(size_t size) {
    const SplitText split = split_statements(std::string_view{pending_}.substr(0, size));
    for (const std::string_view statement : split.statements) {
      if (!is_leaving()) carry_out(statement);
      lines_done_ += std::ranges::count(statement, '\n');
    }
    pending_.erase(0, size - split.rest.size());
  }

  void carry_out(std::string_view statement) {
    const std::optional<ShellCommand> command = shell_command_in(statement);
    if (command == ShellCommand::exit) leaving_ = true;
    if (command == ShellCommand::help) console_.write(stdout, help_text);
    if (command || is_blank(statement)) return;
    const NewJobs new_jobs{session_};
    const auto printer = console_.make_printer(ResultStyle::automatic);
    try {
      Progress progress{session_, console_, *printer};
      session_.execute(script_of(statement), progress);
      new_jobs.announce(console_);
    } catch (const Error& error) {
      console_.write(stderr, error.report());
      failed_ = true;
    }
  }

  Script script_of(std::string_view statement) const {
    if (lines_done_ > most_blank_lines)
      return {fmt::format("<stdin from line {}>", lines_done_ + 1), std::string{statement}};
    return {"<stdin>", std::string(lines_done_, '\n').append(statement)};
  }

  Session& session_;
  Console& console_;
  std::string pending_;
  size_t lines_done_ = 0;
  std::atomic<bool> leaving_ = false;
  bool failed_ = false;
};

}  // namespace

ExitStatus run_piped_shell(Session& session, Console& console) { return PipedShell{session, console}.run(); }

}  // namespace weir::cli
