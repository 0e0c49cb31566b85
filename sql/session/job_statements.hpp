#pragma once

#include <optional>

#include "sql/parser/syntax/statement.hpp"
#include "sql/session/job_list.hpp"
#include "sql/session/listing.hpp"

namespace weir::session {

Listing show_jobs(const JobList& jobs, const TimeZone& zone);
/// Returns once the job has ended. WITH SAVEPOINT, it tells where the job's last checkpoint is.
std::optional<Listing> stop_job(const JobList& jobs, const syntax::StopJob& statement);

}  // namespace weir::session
