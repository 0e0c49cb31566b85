#include "clients/files/file_system.hpp"

#include <algorithm>
#include <cstring>

#include "clients/files/local_files.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

bool is_hidden(const FileStatus& file) {
  return file.name().starts_with('.') || file.name().starts_with('_');
}

void add_files(const FileSystem& files, const std::string& folder, std::vector<FileStatus>& found) {
  for (FileStatus& entry : files.list(folder)) {
    if (!entry.is_folder) {
      found.push_back(std::move(entry));
    } else if (!is_hidden(entry)) {
      add_files(files, entry.path, found);
    }
  }
}

}  // namespace

Location locate(std::string_view address) {
  std::string_view path = address;
  if (path.starts_with("file:"))
    path.remove_prefix(std::strlen(path.starts_with("file://") ? "file://" : "file:"));
  if (path.empty()) throw input_error("the path is empty");
  if (const size_t colon = path.find("://"); colon < path.find('/')) {
    throw input_error("cannot reach files over {}", quoted_excerpt(path.substr(0, colon)))
        .hint("only local paths and `file:` addresses are supported");
  }
  return locate_locally(path);
}

std::vector<FileStatus> files_below(const FileSystem& files, const std::string& path) {
  std::vector<FileStatus> found;
  add_files(files, path, found);
  return found;
}

std::vector<FileStatus> visible_files(const FileSystem& files, const std::string& path) {
  const std::optional<FileStatus> root = files.status(path);
  if (!root) throw input_error("there is no file or folder `{}`", path);
  if (!root->is_folder) return {*root};
  std::vector<FileStatus> found = files_below(files, path);
  std::erase_if(found, is_hidden);
  std::ranges::sort(found, [](const FileStatus& left, const FileStatus& right) {
    return strverscmp(left.path.c_str(), right.path.c_str()) < 0;
  });
  return found;
}

}  // namespace weir
