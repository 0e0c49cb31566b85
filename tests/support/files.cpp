#include "tests/support/files.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace weir::test {

namespace fs = std::filesystem;

std::string project_path(std::string_view relative) { return fs::path{WEIR_PROJECT_DIR} / relative; }

std::string read_file(const std::string& path) {
  const std::ifstream file{path, std::ios::binary};
  if (!file) throw std::runtime_error{"cannot read " + path};
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

void write_file(const std::string& path, std::string_view content) {
  fs::create_directories(fs::path{path}.parent_path());
  if (!(std::ofstream{path, std::ios::binary} << content << std::flush)) {
    throw std::runtime_error{"cannot write " + path};
  }
}

TemporaryFolder::TemporaryFolder() : TemporaryFolder{fs::temp_directory_path()} {}

TemporaryFolder::TemporaryFolder(const std::string& parent) : path_{parent + "/weir-test-XXXXXX"} {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error{"cannot make " + path_};
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace weir::test
