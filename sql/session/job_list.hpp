#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "sql/session/supervised_job.hpp"
#include "weir/runtime.hpp"

namespace weir::session {

/// A session's jobs, and the runtime that they share. Any thread may call it.
class JobList {
public:
  using Jobs = std::vector<std::shared_ptr<SupervisedJob>>;

  explicit JobList(RuntimeOptions options) : options_{std::move(options)} {}

  /// Started when it is first asked for.
  Runtime& runtime();
  std::shared_ptr<SupervisedJob> start(SupervisedJob::Order order);
  /// `hear` is told of each job once it is listed. To be called before any starts.
  void on_start(std::function<void(const JobInfo&)> hear) { on_start_ = std::move(hear); }

  /// Those that run and the latest that have ended, oldest first.
  Jobs all() const;
  std::vector<JobInfo> describe() const;
  /// Stops every job, and waits for them all.
  void stop_all() const;

private:
  RuntimeOptions options_;
  std::function<void(const JobInfo&)> on_start_;
  mutable std::mutex mutex_;
  std::optional<Runtime> runtime_;
  Jobs jobs_;
};

}  // namespace weir::session
