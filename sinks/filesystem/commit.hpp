#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clients/files/file_system.hpp"

namespace weir {

/// A part file whose draft is complete.
struct SealedPart {
  std::string path;
  std::string receipt;
  /// When its first row came. Not stored.
  Millis started = 0;
  /// How many parts its writer had started before. Not stored.
  uint64_t number = 0;

  /// Empty, or with a slash at its end.
  std::string folder() const { return path.substr(0, path.rfind('/') + 1); }
};

/// What makes finished part files visible. It is stored in checkpoints, and may be applied again. Its paths
/// are relative to the table's folder, and those of folders are empty or end with a slash.
struct FileCommit {
  /// Every file of the job has this in its name.
  std::string job_tag;
  /// Those of one folder are in the order written.
  std::vector<SealedPart> parts;
  /// The folders whose files from other jobs are to go.
  std::vector<std::string> replaced_folders;
  /// The empty files that mark partitions as complete.
  std::vector<std::string> success_files;
  /// The partitions that are not marked yet, if they have changed. A job that resumes finds them in a hidden
  /// file of the table's folder.
  std::optional<std::vector<std::string>> waiting_folders;

  /// Empty if there is nothing to do.
  std::string serialize() const;
  static FileCommit parse(std::string_view text);

  /// Returns the paths of the parts that were neither drafts nor in their places.
  std::vector<std::string> apply(const Location& table) const;
};

/// The `waiting_folders` that the job with this tag last committed.
std::vector<std::string> stored_waiting_folders(const Location& table, std::string_view job_tag);

}  // namespace weir
