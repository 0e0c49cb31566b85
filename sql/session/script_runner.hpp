#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "sql/session/launch.hpp"
#include "sql/session/workspace.hpp"

namespace weir::session {

/// Who hears a job that is started.
struct Reception {
  std::shared_ptr<Audience> audience;
  /// If set, the statement must be a query.
  std::optional<plan::ResultNeeds> needs;
  /// See `SupervisedJob::Order`.
  std::function<void(const Error&)> on_failure;
  std::function<void()> on_stop_request;
};

/// Throws if the script is too large.
std::shared_ptr<const Script> share(Script script);
/// For SQL that comes from a program and not from a file.
Script unnamed_script(std::string sql);

/// Carries out one script's statements. If a job that it waits for fails, the others are stopped.
class ScriptRunner {
public:
  /// Named after the calls of `Session`.
  enum class Mode : uint8_t { run, execute };

  ScriptRunner(Workspace& workspace, Mode mode, std::shared_ptr<Audience> audience);
  ScriptRunner(const ScriptRunner&) = delete;
  ScriptRunner& operator=(const ScriptRunner&) = delete;
  ScriptRunner(ScriptRunner&&) = delete;
  ScriptRunner& operator=(ScriptRunner&&) = delete;
  ~ScriptRunner();

  /// Only jobs in the background outlive the call.
  void run(std::shared_ptr<const Script> script);
  /// Carries out the statements but for the last, and starts that one's job.
  Job start(std::shared_ptr<const Script> script, Reception reception);

  Mode mode() const { return mode_; }
  /// Stops the jobs that it waits for, and starts no more statements. Any thread may call it.
  void stop();

private:
  /// Whether it got to the end.
  bool run_statements(std::shared_ptr<const Script> script);
  /// False for EXIT.
  bool carry_out(const syntax::Statement& statement);
  /// The configuration is the one that the statement met.
  std::pair<Effect, Configuration> plan(const syntax::Statement& statement, const ResultTarget& results);
  /// Whether the INSERT is left to a node. In the mode `run`, the first takes all later ones along.
  bool hand_over(const syntax::Statement& insert);
  void show(const Listing& listing);
  void run_job(Launch launch, const Span& statement);
  void start_in_background(Launch launch);
  /// Throws the first error, once every job has ended.
  void wait_for_jobs();
  void fail(const Error& error);
  bool stopping() const;

  Workspace& workspace_;
  Mode mode_;
  std::shared_ptr<Audience> audience_;
  bool is_fresh_run_;
  /// Set in the mode `run`, in which a job is known by its place in the script.
  std::shared_ptr<ScriptProgress> progress_;
  bool has_handed_over_ = false;

  mutable std::mutex mutex_;
  bool stopping_ = false;
  std::optional<Error> failure_;
  /// Only the script's thread changes it.
  JobList::Jobs jobs_;
};

}  // namespace weir::session
