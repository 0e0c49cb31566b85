#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>

#include "clients/files/file_system.hpp"
#include "weir/runtime.hpp"

namespace weir::session {

/// The subfolder for a job that has no place in a script, and is known by the tables that it reads and
/// writes.
std::string own_folder(const Topology& topology, const std::string& folder_address);

/// Which jobs of a script have finished, in this run or an earlier one. It holds the locks of their
/// checkpoint folders. A job is known by its place in the script.
class ScriptProgress {
public:
  /// If `fresh`, what earlier runs left in a folder is removed.
  explicit ScriptProgress(bool fresh) : fresh_{fresh} {}

  struct Step {
    CheckpointOptions checkpoints;
    /// Of the tables that the job reads and writes.
    uint64_t signature = 0;
    bool is_finished = false;
  };

  /// Of the script's next job that stores checkpoints. Throws if another job has finished in its place.
  Step next(const Topology& topology, const Location& location);
  /// Any thread may call it.
  void finish(const Step& step);
  /// For a script that has reached its end: if every job has finished, the next run starts anew.
  /// Throws rather than remove the checkpoint of a job that has been taken out of the script.
  void finish_script() const;

private:
  bool fresh_;
  /// By address.
  std::map<std::string, std::shared_ptr<const CheckpointFolder>> folders_;
  int jobs_ = 0;
  std::atomic<int> finished_jobs_ = 0;
};

}  // namespace weir::session
