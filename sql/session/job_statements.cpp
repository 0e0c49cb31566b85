#include "sql/session/job_statements.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "sql/nodes/detach.hpp"

namespace weir::session {
namespace {

/// Returns where its checkpoints are, if it stores any.
std::optional<std::string> stop_wherever(const JobList& jobs, const syntax::StopJob& statement,
                                         const std::optional<Cluster>& cluster, Audience& audience) {
  if (const std::shared_ptr<SupervisedJob> job = stoppable_job(jobs, statement)) {
    statement.with_drain ? job->drain() : job->stop();
    job->wait();
    return job->checkpoint_folder();
  }
  if (cluster) {
    if (const auto job = stop_detached(*cluster, statement, audience)) return job->checkpoint_folder;
  }
  throw input_error("there is no job {}", quoted_excerpt(statement.id)).hint("SHOW JOBS lists their ids");
}

}  // namespace

Listing show_jobs(const JobList& jobs, const Configuration& configuration, Audience& audience) {
  Listing listing{{.columns = {{"job id", Type::string()},
                               {"job name", Type::string()},
                               {"status", Type::string()},
                               {"start time", Type::timestamp_ltz(3)}},
                   .zone = configuration.settings().zone}};
  const auto list = [&listing](const auto& some) {
    for (const auto& job : some)
      listing.rows.push_back({job.id, job.name, std::string{name_of(job.status)}, Timestamp{job.start_time}});
  };
  list(jobs.describe());
  if (const auto& cluster = configuration.cluster()) list(list_detached(*cluster, audience));
  return listing;
}

std::optional<Listing> stop_job(const JobList& jobs, const syntax::StopJob& statement,
                                const Configuration& configuration, Audience& audience) {
  const std::optional<std::string> folder = stop_wherever(jobs, statement, configuration.cluster(), audience);
  if (!statement.with_savepoint || !folder) return std::nullopt;
  return Listing::of_names("savepoint path", {*folder});
}

std::shared_ptr<SupervisedJob> stoppable_job(const JobList& jobs, const syntax::StopJob& statement) {
  const JobList::Jobs all = jobs.all();
  const auto found = std::ranges::find(all, statement.id, [](const auto& job) { return job->info().id; });
  if (found == all.end()) return nullptr;
  const SupervisedJob& job = **found;
  if (job.has_ended()) throw has_ended_already(job.info());
  if (statement.with_savepoint && !job.checkpoint_folder()) {
    throw input_error("job '{}' stores no checkpoints", statement.id)
        .hint("set 'execution.checkpointing.dir' before a job starts");
  }
  return *found;
}

Error has_ended_already(const JobInfo& job) {
  return input_error("job '{}' has ended already: it is {}", job.id, name_of(job.status));
}

}  // namespace weir::session
