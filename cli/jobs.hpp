#pragma once

#include <vector>

#include "weir/session.hpp"

namespace weir::cli {

bool has_ended(const JobInfo& job);
std::vector<JobInfo> running_jobs(const Session& session);

/// Stops the statement in progress and the jobs in the background. Returns at once.
void stop_everything(Session& session);

/// Whether none of them has failed. A failure has been told as a notice.
bool wait_for_jobs(const Session& session);

}  // namespace weir::cli
