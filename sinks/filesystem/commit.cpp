#include "sinks/filesystem/commit.hpp"

#include <set>

#include "core/errors.hpp"
#include "sinks/filesystem/part_files.hpp"

namespace weir {
namespace {

// A commit is lines that each start with one of these. Paths hold no line breaks: partitions escape them.
constexpr char tag_mark = 'T';
constexpr char path_mark = 'P';
constexpr char replaced_mark = 'R';

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/')); }

}  // namespace

std::string FileCommit::serialize() const {
  if (paths.empty() && replaced_folders.empty()) return {};
  std::string text;
  const auto add = [&text](char mark, std::string_view value) { text += fmt::format("{}{}\n", mark, value); };
  add(tag_mark, job_tag);
  for (const std::string& path : paths) add(path_mark, path);
  for (const std::string& folder : replaced_folders) add(replaced_mark, folder);
  return text;
}

FileCommit FileCommit::parse(std::string_view text) {
  FileCommit commit;
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    const std::string value{text.substr(1, end - 1)};
    if (text.front() == tag_mark) commit.job_tag = value;
    if (text.front() == path_mark) commit.paths.push_back(value);
    if (text.front() == replaced_mark) commit.replaced_folders.push_back(value);
  }
  return commit;
}

void FileCommit::apply(const Location& table) const {
  const FileSystem& files = *table.files;
  std::set<std::string> changed;
  for (const std::string& relative : paths) {
    const std::string path = table.path + '/' + relative;
    // A file that is no longer hidden was committed before a crash, and may have been moved away since.
    if (files.status(hidden_path_of(path))) files.rename(hidden_path_of(path), path);
    if (files.status(folder_of(path))) changed.insert(folder_of(path));
  }
  // The old files go last, so that a crash in between loses nothing.
  for (const std::string& relative : replaced_folders) {
    const std::string folder = table.path + '/' + relative;
    if (!files.status(folder)) continue;
    for (const FileStatus& file : visible_files(files, folder)) {
      if (file.name().find(job_tag) != std::string_view::npos) continue;
      files.remove(file.path);
      changed.insert(folder_of(file.path));
    }
  }
  for (const std::string& folder : changed) files.sync_folder(folder);
}

}  // namespace weir
