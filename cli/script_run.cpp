#include "cli/script_run.hpp"

#include "cli/progress.hpp"
#include "cli/stop_signals.hpp"

namespace weir::cli {

ExitStatus run_script(Session& session, Script script, Console& console, ResultStyle style) {
  const StopSignals signals{[&] { session.stop(); }};
  const auto printer = console.make_printer(style);
  try {
    Progress progress{session, console, *printer};
    session.run(std::move(script), progress);
    return ExitStatus::success;
  } catch (const Error& error) {
    console.write(stderr, error.report());
    return ExitStatus::failure;
  }
}

}  // namespace weir::cli
