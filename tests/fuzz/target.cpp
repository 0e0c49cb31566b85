#include "tests/fuzz/target.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "core/errors.hpp"
#include "tests/support/files.hpp"

namespace weir::fuzz {

void require_same(std::string_view what, std::string_view first, std::string_view second) {
  if (first != second)
    throw std::logic_error{fmt::format("{} differ:\n{}\n{}", what, printable(first), printable(second))};
}

std::string_view take_until(char separator, std::string_view& text) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

std::vector<std::string> project_files(std::string_view folder, std::string_view suffix) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{test::project_path(folder)}) {
    if (entry.is_regular_file() && entry.path().native().ends_with(suffix)) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace weir::fuzz
