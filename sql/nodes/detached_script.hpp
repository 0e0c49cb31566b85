#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "sql/nodes/requests.hpp"

namespace weir::session {

/// A script that a node runs without its client, in a session and on a thread of its own. Any thread may
/// call it. Destroying it stops its jobs, and waits for them.
class DetachedScript final : private SessionListener {
public:
  using Notify = std::function<void(const std::string&)>;

  DetachedScript(std::shared_ptr<Session> session, const Submission& submission, Notify notify);
  DetachedScript(const DetachedScript&) = delete;
  DetachedScript& operator=(const DetachedScript&) = delete;
  DetachedScript(DetachedScript&&) = delete;
  DetachedScript& operator=(DetachedScript&&) = delete;
  ~DetachedScript() override { stop(); }

  /// Returns once a job has started or the script has ended. Throws if it failed before any job.
  void await_start();
  /// Gives the script a moment in which to fail, as it does for a missing file, and throws if it does.
  void await_early_failure();
  std::vector<JobInfo> jobs() const;
  bool has_ended() const;

  /// Does not wait.
  void stop();
  /// As STOP JOB does. Returns where its checkpoints are, if it stores any.
  std::optional<std::string> stop(const JobInfo& job, const StopRequest& request);

private:
  void run(Script script, bool is_whole_script);
  std::shared_ptr<Session> session() const;
  void on_notice(const std::string& text) override { notify_(text); }

  Notify notify_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  /// Null once the script and its jobs have ended, so that its threads end too.
  std::shared_ptr<Session> session_;
  bool has_started_ = false;
  std::optional<Error> error_;
  std::vector<JobInfo> ended_jobs_;
  std::jthread thread_;
};

}  // namespace weir::session
