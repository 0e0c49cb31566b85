#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "checkpoints/folder.hpp"

namespace weir::checkpoints {

/// How one partition of a sink would take back what it has written since a barrier.
class UndoLog {
public:
  /// `tag` is the sink's.
  UndoLog(std::shared_ptr<const CheckpointFolder> folder, std::string job, std::string_view tag,
          int partition);

  /// The next records take the sink back to the checkpoint `number`.
  void start(uint64_t number);
  /// Returns once the record would survive a power cut.
  void append(std::string_view record);

private:
  /// Remote files cannot grow, so each record gets one of its own.
  void write_apart(std::string_view record);

  std::shared_ptr<const CheckpointFolder> folder_;
  CheckpointFolder::Name name_;
  std::unique_ptr<OutputFile> file_;
  uint64_t files_written_ = 0;
};

/// Gives `undo` what all partitions of a sink have logged since the checkpoint `number`, newest first.
void replay_undo_logs(const CheckpointFolder& folder, std::string_view job, std::string_view tag,
                      uint64_t number, const std::function<void(std::string_view)>& undo);

}  // namespace weir::checkpoints
