#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weir/batch.hpp"
#include "weir/connector.hpp"
#include "weir/error.hpp"
#include "weir/runtime.hpp"
#include "weir/time_zone.hpp"

namespace weir {

struct Format;
struct UserFunction;

namespace session {
class Workspace;
}

enum class ResultMode : uint8_t { table, changelog, tableau };

/// How the `sql-client.execution.` settings ask for a query's result to be shown.
struct ResultDisplay {
  ResultMode mode = ResultMode::table;
  /// Whether each row is to be shown as a change, even if all are inserts.
  bool shows_kind = false;
  /// The most that a paged view keeps.
  size_t max_rows = 1'000'000;
};

/// What is known of a result before its first row.
struct ResultHeader {
  Schema columns;
  /// The zone that instants are shown in.
  TimeZone zone;
  /// Whether rows may be updated or deleted later.
  bool updating = false;
  /// Whether the result is one text of many lines, as EXPLAIN and SHOW CREATE give.
  bool is_document = false;
  /// Whether it ends by itself.
  bool bounded = true;
  /// Set for a query.
  std::optional<ResultDisplay> display;
};

/// Hears what a script gives. One thread at a time calls it, not always the caller's. An exception that it
/// throws fails the statement.
class SessionListener {
public:
  virtual ~SessionListener() = default;

  /// A query, SHOW, DESCRIBE or EXPLAIN starts to give rows.
  virtual void on_result(const ResultHeader& /*header*/) {}
  virtual void on_changes(const Batch& /*batch*/) {}
  /// How far event time has come, if the query keeps it. At the end of the input that is `end_of_time`.
  virtual void on_watermark(Millis /*watermark*/) {}
  /// The result is complete, or its job was stopped. Not called if it failed.
  virtual void on_result_end() {}
  /// What the user should know: a setting without effect, a stuck watermark, rows that were dropped.
  /// Control characters in it are escaped.
  virtual void on_notice(const std::string& /*text*/) {}
};

/// Runs Flink SQL. Its tables, views and settings last from one script to the next. Any thread may call it.
/// Destroying it stops its jobs and waits for them.
class Session {
public:
  /// In bytes.
  static constexpr size_t max_script_size = size_t{64} << 20U;

  explicit Session(RuntimeOptions options = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  Session(Session&&) = delete;
  Session& operator=(Session&&) = delete;
  ~Session();

  /// Makes `'connector' = 'name'` mean this one, beside or in place of those built in.
  void add_connector(Connector connector);
  /// Likewise for `'format' = 'name'`.
  void add_format(Format format);
  /// See `weir/functions.hpp` and `weir/aggregates.hpp`. Functions may share a name if their parameters
  /// differ.
  void add_function(UserFunction function);

  /// Like SET, but RESET returns to this value.
  void configure(std::string key, std::string value, SessionListener& listener);

  /// Takes the catalogs, databases, tables and views from the SQL files in a local folder, in place of any
  /// that the session has, and keeps every change to them there. Temporary ones are neither replaced nor
  /// kept. The listener hears of files that cannot be used.
  void keep_catalog_in(std::string_view folder, SessionListener& listener);

  /// Makes the next `run` remove the checkpoints that it finds, where it would have resumed from them.
  void discard_checkpoints();

  /// Runs the statements in order, each to its end. Only an INSERT whose input never ends runs on beside the
  /// statements after it, and is waited for last. The first error stops every job, and is thrown.
  void run(Script script, SessionListener& listener);

  /// Like `run`, but an INSERT whose input never ends stays in the background after the call has returned,
  /// until STOP JOB or the end of the session. Neither `stop` nor an error in another statement ends it.
  void execute(Script script, SessionListener& listener);
  /// The same, for statements whose results are not wanted.
  void execute(std::string sql);

  /// Executes all but the last statement, and starts that one, which is a query or an INSERT. The listener
  /// hears only that job.
  Job start(Script script, std::shared_ptr<SessionListener> listener);
  Job start(std::string sql);

  /// Those that run, and the last hundred that have ended, in the order in which they started.
  std::vector<JobInfo> jobs() const;
  /// Sets who hears the notices that have no listener, and the failures of jobs in the background.
  /// One thread at a time calls it.
  void on_notice(const std::function<void(const std::string&)>& hear);

  /// Plans the statements, and gives the error of each one that `run` would refuse. It touches no server or
  /// file, and leaves the session as it was. The listener hears only notices.
  std::vector<Error> check(Script script, SessionListener& listener) const;

  /// Stops the jobs that `run` or `execute` wait for, as `Job::stop` does, and makes them return before the
  /// next statement. If neither is in progress, this stops the next `run`.
  void stop();
  /// Calls `Job::checkpoint` on the jobs that run.
  void checkpoint();

private:
  friend session::Workspace;

  std::unique_ptr<session::Workspace> workspace_;
};

/// The settings that SET takes, as a Markdown table.
std::string settings_reference();
std::vector<std::string> setting_keys();

}  // namespace weir
