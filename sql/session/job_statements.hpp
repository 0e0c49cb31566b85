#pragma once

#include <optional>

#include "sql/parser/syntax/statement.hpp"
#include "sql/session/configuration.hpp"
#include "sql/session/job_list.hpp"
#include "sql/session/listing.hpp"

/// These cover the session's own jobs, and those that are detached to its nodes.
namespace weir::session {

Listing show_jobs(const JobList& jobs, const Configuration& configuration, Audience& audience);
/// Returns once the job has ended. WITH SAVEPOINT, it tells where the job's last checkpoint is.
std::optional<Listing> stop_job(const JobList& jobs, const syntax::StopJob& statement,
                                const Configuration& configuration, Audience& audience);

/// Null if it is not among `jobs`. Throws if it cannot be stopped as the statement asks.
std::shared_ptr<SupervisedJob> stoppable_job(const JobList& jobs, const syntax::StopJob& statement);
Error has_ended_already(const JobInfo& job);

}  // namespace weir::session
