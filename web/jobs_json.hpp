#pragma once

#include <span>
#include <string>

#include "weir/job.hpp"

namespace weir::web {

/// What the page draws: the jobs that run, then the last few that have ended. Only the page reads it.
std::string jobs_json(std::span<const JobInfo> jobs, Millis now);

}  // namespace weir::web
