#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clients/files/file_system.hpp"

namespace weir {

/// What makes finished part files visible. It is stored in checkpoints, and may be applied again.
struct FileCommit {
  /// Every file of the job has this in its name.
  std::string job_tag;
  /// Relative to the table's folder, as the next are.
  std::vector<std::string> paths;
  /// The folders whose files from other jobs are to go.
  std::vector<std::string> replaced_folders;

  /// Empty if there is nothing to do.
  std::string serialize() const;
  static FileCommit parse(std::string_view text);

  void apply(const Location& table) const;
};

}  // namespace weir
