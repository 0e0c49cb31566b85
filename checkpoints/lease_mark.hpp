#pragma once

#include <memory>
#include <string>

#include "checkpoints/folder.hpp"

namespace weir::checkpoints {

/// A file which says that sinks in other processes may be writing for a job, on a lease from its coordinator.
/// If the coordinator dies or loses one of them, the mark stays, and whoever resumes the job waits it out.
class LeaseMark {
public:
  /// `attempt` is letters and digits, and tells this mark from all others.
  LeaseMark(std::shared_ptr<const CheckpointFolder> folder, std::string job, std::string attempt,
            Millis term);
  LeaseMark(const LeaseMark&) = delete;
  LeaseMark& operator=(const LeaseMark&) = delete;
  LeaseMark(LeaseMark&&) = delete;
  LeaseMark& operator=(LeaseMark&&) = delete;
  /// Removes the file, unless it is kept.
  ~LeaseMark();

  void keep() { is_kept_ = true; }

private:
  std::shared_ptr<const CheckpointFolder> folder_;
  CheckpointFolder::Name name_;
  bool is_kept_ = false;
};

/// Whether the folder has the mark of this attempt, and so is the one that its coordinator uses.
bool has_lease_mark(const CheckpointFolder& folder, std::string job, std::string attempt, Millis term);

/// Returns once the leases that earlier attempts at the job have left marks of have run out.
void wait_out_leases(const CheckpointFolder& folder, std::string_view job);

}  // namespace weir::checkpoints
