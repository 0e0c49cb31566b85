#include "cli/jobs.hpp"

namespace weir::cli {

bool has_ended(const JobInfo& job) {
  return job.status != JobStatus::running && job.status != JobStatus::restarting;
}

std::vector<JobInfo> running_jobs(const Session& session) {
  std::vector<JobInfo> jobs = session.jobs();
  std::erase_if(jobs, has_ended);
  return jobs;
}

void stop_everything(Session& session) {
  session.stop();
  for (const JobInfo& job : running_jobs(session)) job.control->stop();
}

bool wait_for_jobs(const Session& session) {
  bool succeeded = true;
  for (const JobInfo& job : session.jobs()) {
    try {
      job.control->wait();
    } catch (const Error&) {
      succeeded = false;
    }
  }
  return succeeded;
}

}  // namespace weir::cli
