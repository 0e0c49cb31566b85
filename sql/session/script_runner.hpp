#pragma once

#include <mutex>

#include "sql/session/interpreter.hpp"
#include "sql/session/job_runner.hpp"
#include "sql/session/script_progress.hpp"

namespace weir::session {

/// Carries out the effects of one script's statements.
class ScriptRunner {
public:
  /// If `fresh`, it resumes nothing.
  ScriptRunner(State& state, JobRunner& jobs, SessionListener& listener, bool fresh)
      : state_{state}, jobs_{jobs}, listener_{listener}, progress_{fresh} {}

  /// No job outlives the call.
  void run(std::shared_ptr<const Script> script);

private:
  /// Whether it got to the end.
  bool run_statements(std::shared_ptr<const Script> script);
  void show(const Listing& listing);
  void run_job(PlannedJob job, const Span& statement);
  void notify(const std::string& text);

  /// Jobs that run side by side take turns with the listener.
  template <class Event, class... Arguments>
  void tell(Event event, const Arguments&... arguments) {
    const std::scoped_lock lock{listener_mutex_};
    (listener_.*event)(arguments...);
  }

  State& state_;
  JobRunner& jobs_;
  SessionListener& listener_;
  std::mutex listener_mutex_;
  ScriptProgress progress_;
};

}  // namespace weir::session
