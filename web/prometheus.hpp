#pragma once

#include <span>
#include <string>

#include "weir/job.hpp"

namespace weir::web {

/// The metrics of the jobs in Prometheus's text format. Of those that have ended, only the status is given.
std::string prometheus_text(std::span<const JobInfo> jobs);

}  // namespace weir::web
