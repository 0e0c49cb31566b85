#include "sql/session/job_list.hpp"

#include <algorithm>

namespace weir::session {
namespace {

constexpr std::ptrdiff_t ended_jobs_kept = 100;

}  // namespace

Runtime& JobList::runtime() {
  const std::scoped_lock lock{mutex_};
  if (!runtime_) runtime_.emplace(options_);
  return *runtime_;
}

std::shared_ptr<SupervisedJob> JobList::start(SupervisedJob::Order order) {
  auto job = std::make_shared<SupervisedJob>(std::move(order), options_.clock);
  std::unique_lock lock{mutex_};
  std::ptrdiff_t surplus = std::ranges::count_if(jobs_, &SupervisedJob::has_ended) - ended_jobs_kept;
  std::erase_if(jobs_, [&](const auto& listed) { return listed->has_ended() && surplus-- > 0; });
  jobs_.push_back(job);
  lock.unlock();
  if (on_start_) on_start_(job->info());
  return job;
}

JobList::Jobs JobList::all() const {
  const std::scoped_lock lock{mutex_};
  return jobs_;
}

std::vector<JobInfo> JobList::describe() const {
  std::vector<JobInfo> infos;
  for (const auto& job : all()) infos.emplace_back(job->info()).control = job;
  return infos;
}

void JobList::stop_all() const {
  std::vector<Job> owners;
  for (const auto& job : all()) owners.emplace_back(job).stop();
}

}  // namespace weir::session
