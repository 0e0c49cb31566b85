#include "clients/files/file_system.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "core/errors.hpp"

namespace weir {
namespace {

constexpr std::string_view draft_suffix = ".inprogress";

bool is_hidden(const FileStatus& file) { return is_hidden_name(file.name()); }

}  // namespace

std::vector<FileStatus> FileSystem::list_unless_gone(const std::string& folder) const {
  try {
    return list(folder);
  } catch (const Error& error) {
    if (error.cause() == Error::Cause::environment || status(folder)) throw;
    return {};
  }
}

std::vector<FileStatus> FileSystem::files_below(const std::string& folder) const {
  std::vector<FileStatus> found;
  for (FileStatus& entry : list_unless_gone(folder)) {
    if (!entry.is_folder) {
      found.push_back(std::move(entry));
    } else if (!is_hidden(entry)) {
      std::ranges::move(files_below(entry.path), std::back_inserter(found));
    }
  }
  return found;
}

std::unique_ptr<OutputFile> FileSystem::open_to_append(const std::string& path) const {
  throw input_error("cannot append to `{}`: only local files can grow", address_of(path));
}

void FileSystem::discard_drafts(const std::string& folder, std::string_view tag, Depth depth) const {
  for (const FileStatus& file : depth == Depth::deep ? files_below(folder) : list(folder)) {
    const std::string_view name = file.name();
    if (name.starts_with('.') && name.ends_with(draft_suffix) && name.find(tag) != std::string_view::npos)
      remove(file.path);
  }
}

// `hdfs dfs -put` writes under the suffix, and then renames. A partition's column may start with `_`.
bool is_hidden_name(std::string_view name) {
  const bool is_partition = name.find('=') != std::string_view::npos;
  return name.starts_with('.') || (name.starts_with('_') && !is_partition) || name.ends_with("._COPYING_");
}

std::string folder_of(std::string_view path) {
  return std::string{path.substr(0, std::max<size_t>(path.rfind('/'), 1))};
}

std::string draft_path_of(std::string_view path) {
  const size_t name = path.rfind('/') + 1;
  return fmt::format("{}.{}{}", path.substr(0, name), path.substr(name), draft_suffix);
}

std::string read_whole(const InputFile& file) {
  std::string bytes(file.status().size, '\0');
  file.read(0, bytes);
  return bytes;
}

std::vector<FileStatus> visible_files(const FileSystem& files, const std::string& path) {
  const std::optional<FileStatus> root = files.status(path);
  if (!root) throw input_error("there is no file or folder `{}`", files.address_of(path));
  if (!root->is_folder) return {*root};
  std::vector<FileStatus> found = files.files_below(path);
  std::erase_if(found, is_hidden);
  std::ranges::sort(found, [](const FileStatus& left, const FileStatus& right) {
    return strverscmp(left.path.c_str(), right.path.c_str()) < 0;
  });
  return found;
}

}  // namespace weir
