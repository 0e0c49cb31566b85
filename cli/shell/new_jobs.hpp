#pragma once

#include <set>
#include <string>

#include "cli/console.hpp"
#include "core/errors.hpp"

namespace weir::cli {

/// Notices the jobs that an INSERT leaves in the background.
class NewJobs {
public:
  explicit NewJobs(const Session& session) : session_{session} {
    for (const JobInfo& job : session.jobs()) known_.insert(job.id);
  }

  /// Says how to stop each. False if there are none.
  bool announce(Console& console) const {
    bool found = false;
    for (const JobInfo& job : session_.jobs()) {
      if (job.bounded || job.status == JobStatus::finished || known_.contains(job.id)) continue;
      found = true;
      if (job.status != JobStatus::running) continue;
      console.write(stderr, fmt::format("running in the background until STOP JOB '{}';\n", job.id));
    }
    return found;
  }

private:
  const Session& session_;
  std::set<std::string> known_;
};

}  // namespace weir::cli
