#include "checkpoints/lease_mark.hpp"

#include <thread>

#include "weir/error.hpp"

namespace weir::checkpoints {
namespace {

using Kind = CheckpointFolder::Kind;

CheckpointFolder::Name name_of_mark(std::string job, std::string attempt, Millis term) {
  return {std::move(job), static_cast<uint64_t>(term), Kind::leased, std::move(attempt)};
}

}  // namespace

LeaseMark::LeaseMark(std::shared_ptr<const CheckpointFolder> folder, std::string job, std::string attempt,
                     Millis term)
    : folder_{std::move(folder)}, name_{name_of_mark(std::move(job), std::move(attempt), term)} {
  folder_->write(name_, "");
}

LeaseMark::~LeaseMark() {
  try {
    if (!is_kept_) folder_->files().remove(folder_->path_of(name_));
  } catch (const Error&) {
    // A mark that is left only makes the next run wait.
    return;
  }
}

// It asks for the file by name, since a client of NFS may list a folder as it was a minute ago.
bool has_lease_mark(const CheckpointFolder& folder, std::string job, std::string attempt, Millis term) {
  return folder.files()
      .status(folder.path_of(name_of_mark(std::move(job), std::move(attempt), term)))
      .has_value();
}

// The extra quarter is for a write that began just before its lease ended, and for clocks that drift.
void wait_out_leases(const CheckpointFolder& folder, std::string_view job) {
  const auto marks = folder.list(job, Kind::leased);
  if (marks.empty()) return;
  const uint64_t longest = marks.front().number;
  std::this_thread::sleep_for(std::chrono::milliseconds{longest + (longest / 4)});
  for (const auto& mark : marks) folder.files().remove(folder.path_of(mark));
}

}  // namespace weir::checkpoints
