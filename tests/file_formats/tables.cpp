#include "tests/file_formats/tables.hpp"

#include <fmt/core.h>

#include "clients/files/file_system.hpp"

namespace weir::test {

std::string file_table(std::string_view name, std::string_view columns, std::string_view path,
                       std::string_view format, std::string_view options) {
  return fmt::format(
      "CREATE TABLE {} {} WITH ('connector' = 'filesystem', 'path' = '{}', 'format' = '{}'{});\n", name,
      columns, path, format, options);
}

std::vector<std::string> files_in(const std::string& folder) {
  std::vector<std::string> paths;
  for (const FileStatus& file : visible_files(*locate(folder).files, folder)) paths.push_back(file.path);
  return paths;
}

}  // namespace weir::test
