#pragma once

#include <memory>
#include <optional>

#include "sql/session/configuration.hpp"
#include "sql/session/interpreter.hpp"
#include "sql/session/job_list.hpp"
#include "sql/session/script_progress.hpp"

namespace weir::session {

class Workspace;

/// A planned job, with all that decides how it runs.
struct Launch {
  PlannedJob job;
  /// As it was at the statement.
  Configuration configuration;
  std::shared_ptr<Audience> audience;
  /// Of the script that the job belongs to. A job with none keeps its checkpoints in a folder of its own.
  std::shared_ptr<ScriptProgress> progress;
  /// See `SupervisedJob::Order`.
  std::function<void(const Error&)> on_failure;
  std::function<void()> on_stop_request;
};

bool ends_by_itself(const Topology& topology);

/// Null if the script's job has finished in an earlier run.
std::shared_ptr<SupervisedJob> start_job(Launch launch, Workspace& workspace);

}  // namespace weir::session
