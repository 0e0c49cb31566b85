#include "sql/session/job_statements.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace weir::session {

Listing show_jobs(const JobList& jobs, const TimeZone& zone) {
  Listing listing{{.columns = {{"job id", Type::string()},
                               {"job name", Type::string()},
                               {"status", Type::string()},
                               {"start time", Type::timestamp_ltz(3)}},
                   .zone = zone}};
  for (const JobInfo& job : jobs.describe()) {
    listing.rows.push_back({job.id, job.name, std::string{name_of(job.status)}, Timestamp{job.start_time}});
  }
  return listing;
}

std::optional<Listing> stop_job(const JobList& jobs, const syntax::StopJob& statement) {
  const JobList::Jobs all = jobs.all();
  const auto found = std::ranges::find(all, statement.id, [](const auto& job) { return job->info().id; });
  if (found == all.end())
    throw input_error("there is no job {}", quoted_excerpt(statement.id)).hint("SHOW JOBS lists their ids");
  SupervisedJob& job = **found;
  if (job.has_ended())
    throw input_error("job '{}' has ended already: it is {}", statement.id, name_of(job.info().status));
  const std::optional<std::string>& folder = job.checkpoint_folder();
  if (statement.with_savepoint && !folder) {
    throw input_error("job '{}' stores no checkpoints", statement.id)
        .hint("set 'execution.checkpointing.dir' before a job starts");
  }
  job.stop();
  job.wait();
  if (!statement.with_savepoint || !folder) return std::nullopt;
  return Listing::of_names("savepoint path", {*folder});
}

}  // namespace weir::session
