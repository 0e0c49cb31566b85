#include "weir/job.hpp"

#include <array>

namespace weir {

Job& Job::operator=(Job&& other) noexcept {
  Job replaced{std::move(other)};
  control_.swap(replaced.control_);
  return *this;
}

Job::~Job() {
  if (!control_) return;
  try {
    control_->stop();
    control_->wait();
  } catch (const Error&) {
    // Whoever wants to know how the job ended calls `wait`.
    return;
  }
}

const std::shared_ptr<JobControl>& Job::control() const {
  if (!control_) throw Error{"this handle has no job, for it has been moved from"};
  return control_;
}

std::string_view name_of(JobStatus status) {
  constexpr auto names =
      std::to_array<std::string_view>({"RUNNING", "RESTARTING", "FINISHED", "CANCELED", "FAILED"});
  return names.at(static_cast<size_t>(status));
}

}  // namespace weir
