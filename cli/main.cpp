#include <csignal>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/stop_signals.hpp"
#include "weir/session.hpp"

namespace weir::cli {
namespace {

ExitStatus run(Session& session, Script script, SessionListener& console) {
  const StopSignals signals{[&] { session.stop(); }};
  try {
    session.run(std::move(script), console);
    return ExitStatus::success;
  } catch (const Error& error) {
    write_to_standard_error(error.report());
    return ExitStatus::failure;
  }
}

std::string counted(size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

ExitStatus check(const Session& session, const std::vector<Script>& scripts, SessionListener& console) {
  size_t problems = 0;
  for (const Script& script : scripts) {
    for (const Error& error : session.check(script, console)) {
      write_to_standard_error(error.report() + "\n");
      ++problems;
    }
  }
  write_to_standard_error(counted(problems, "problem") + " in " + counted(scripts.size(), "script") + "\n");
  return problems == 0 ? ExitStatus::success : ExitStatus::failure;
}

ExitStatus execute(const Arguments& arguments) {
  Session session;
  const auto console = make_console(arguments.output, [&] { session.stop(); });
  std::vector<Script> scripts;
  try {
    for (const auto& [key, value] : arguments.settings) session.configure(key, value, *console);
    for (const std::string& path : arguments.scripts) scripts.push_back(read_script(path));
  } catch (const Error& error) {
    write_to_standard_error(error.report());
    return ExitStatus::wrong_call;
  }
  if (arguments.command == Arguments::Command::check) return check(session, scripts, *console);
  if (arguments.fresh) session.discard_checkpoints();
  return run(session, std::move(scripts.front()), *console);
}

}  // namespace
}  // namespace weir::cli

int main(int count, char** words) {
  using weir::cli::Arguments;
  using weir::cli::ExitStatus;
  // A closed pipe or socket then shows as an error where it is written, and sinks can still be flushed.
  std::signal(SIGPIPE, SIG_IGN);
  // So does a file that outgrows the process's limit.
  std::signal(SIGXFSZ, SIG_IGN);
  const auto parsed = weir::cli::parse_arguments(count, words);
  const auto* arguments = std::get_if<Arguments>(&parsed);
  return static_cast<int>(arguments != nullptr ? weir::cli::execute(*arguments)
                                               : std::get<ExitStatus>(parsed));
}
