#pragma once

#include <string>
#include <vector>

namespace weir::cli {

/// The latest statements of all shells, without their secrets, in `$WEIR_HISTORY` or else `~/.weir_history`.
/// A file that cannot be used is no reason to stop working, so it is ignored.
class HistoryFile {
public:
  static constexpr int capacity = 1000;

  HistoryFile();

  /// Oldest first.
  std::vector<std::string> read() const;
  void add(const std::string& entry) const;

private:
  std::string path_;
};

}  // namespace weir::cli
