#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weir::test {

/// `CREATE TABLE name columns WITH (...);` for files. `options` are further ones, each after a comma.
std::string file_table(std::string_view name, std::string_view columns, std::string_view path,
                       std::string_view format, std::string_view options = "");

/// The paths of the files at any depth that readers see, sorted.
std::vector<std::string> files_in(const std::string& folder);

}  // namespace weir::test
