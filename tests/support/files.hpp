#pragma once

#include <string>
#include <string_view>

namespace weir::test {

/// The absolute path of a file or folder of the project.
std::string project_path(std::string_view relative);

std::string read_file(const std::string& path);
/// Also makes the folders that lead to it.
void write_file(const std::string& path, std::string_view content);

/// A fresh folder, removed with all that it holds.
class TemporaryFolder {
public:
  TemporaryFolder();
  explicit TemporaryFolder(const std::string& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  TemporaryFolder(TemporaryFolder&&) = delete;
  TemporaryFolder& operator=(TemporaryFolder&&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ + '/' + std::string{name}; }

private:
  std::string path_;
};

}  // namespace weir::test
