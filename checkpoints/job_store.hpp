#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "checkpoints/checkpoint_file.hpp"
#include "checkpoints/folder.hpp"

namespace weir::checkpoints {

/// The checkpoints of one job: which to resume from, how a new one is published, and which are kept.
class JobStore {
public:
  JobStore(std::shared_ptr<const CheckpointFolder> folder, std::string job);

  /// The newest sound checkpoint, or null if there has never been one. Throws if resuming from it could
  /// repeat output that a later one committed. Changes no file.
  std::shared_ptr<const Checkpoint> latest(const std::function<void(const std::string&)>& notify) const;
  /// Removes what was written after the checkpoint `number`. Undo logs must have been replayed.
  void rewind(uint64_t number);

  /// Adds a block to the next checkpoint, and returns its offset.
  uint64_t add(const StateBlock& block) { return writer().add(block); }
  /// Completes the next checkpoint, whose number follows the last, and removes those that can no longer be
  /// needed.
  void publish(const Manifest& manifest);
  /// To be called before sinks commit what a published manifest has prepared. Rules older ones out.
  void allow_commit(const Manifest& manifest) const;

  /// What `mark_finished` was given, if it has been called.
  std::optional<uint64_t> finished() const;
  /// Removes the job's checkpoints, leaving only this `number`, which must be below 2^63.
  void mark_finished(uint64_t number) const;

private:
  using Kind = CheckpointFolder::Kind;

  std::string path_of(uint64_t number, Kind kind) const { return folder_->path_of({job_, number, kind}); }
  CheckpointWriter& writer();
  void remove_before(uint64_t number) const;

  std::shared_ptr<const CheckpointFolder> folder_;
  std::string job_;
  uint64_t next_number_ = 1;
  std::optional<CheckpointWriter> writer_;
};

}  // namespace weir::checkpoints
