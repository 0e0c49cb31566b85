#include "sinks/filesystem/commit.hpp"

#include <map>
#include <mutex>
#include <set>

#include "clients/files/overlapped.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

// A commit is lines that each start with one of these. Paths hold no line breaks: partitions escape them.
constexpr char tag_mark = 'T';
constexpr char path_mark = 'P';
/// Of the path before it.
constexpr char receipt_mark = 'U';
constexpr char replaced_mark = 'R';
constexpr char success_mark = 'S';
/// Says that the list of waiting folders has changed, if only to be empty.
constexpr char waiting_list_mark = 'L';
constexpr char waiting_mark = 'W';

std::string waiting_list_path(const Location& table, std::string_view job_tag) {
  return fmt::format("{}/.waiting-{}", table.path, job_tag);
}

// Within a folder they appear in order, for a reader may be following a changelog there.
std::vector<std::string> publish_parts(const Location& table, std::span<const SealedPart> parts) {
  std::map<std::string, std::vector<const SealedPart*>> by_folder;
  for (const SealedPart& part : parts) by_folder[folder_of(table.path + '/' + part.path)].push_back(&part);
  const std::vector<std::pair<std::string, std::vector<const SealedPart*>>> folders{by_folder.begin(),
                                                                                    by_folder.end()};
  std::mutex mutex;
  std::vector<std::string> missing;
  run_overlapped(folders.size(), [&](size_t index) {
    bool is_changed = false;
    for (const SealedPart* part : folders[index].second) {
      if (table.files->publish(table.path + '/' + part->path, part->receipt)) {
        is_changed = true;
      } else {
        const std::scoped_lock lock{mutex};
        missing.push_back(part->path);
      }
    }
    if (is_changed) table.files->sync_folder(folders[index].first);
  });
  return missing;
}

void remove_other_files(const FileSystem& files, const std::string& folder, std::string_view job_tag) {
  if (!files.status(folder)) return;
  std::set<std::string> changed;
  for (const FileStatus& file : visible_files(files, folder)) {
    if (file.name().find(job_tag) != std::string_view::npos) continue;
    files.remove(file.path);
    changed.insert(folder_of(file.path));
  }
  for (const std::string& path : changed) files.sync_folder(path);
}

void mark_success(const FileSystem& files, const std::string& path) {
  // Before a commit is repeated, the partition may have been moved away.
  if (!files.status(folder_of(path))) return;
  files.write(path, "");
  files.sync_folder(folder_of(path));
}

void store_waiting_folders(const Location& table, const FileCommit& commit) {
  const std::string path = waiting_list_path(table, commit.job_tag);
  if (commit.waiting_folders->empty()) {
    table.files->remove(path);
  } else {
    table.files->write(path, FileCommit{.waiting_folders = commit.waiting_folders}.serialize());
  }
  table.files->sync_folder(table.path);
}

}  // namespace

std::string FileCommit::serialize() const {
  std::string text;
  const auto add = [&text](char mark, std::string_view value) { text += fmt::format("{}{}\n", mark, value); };
  for (const SealedPart& part : parts) {
    add(path_mark, part.path);
    if (!part.receipt.empty()) add(receipt_mark, part.receipt);
  }
  for (const std::string& folder : replaced_folders) add(replaced_mark, folder);
  for (const std::string& path : success_files) add(success_mark, path);
  if (waiting_folders) {
    add(waiting_list_mark, "");
    for (const std::string& folder : *waiting_folders) add(waiting_mark, folder);
  }
  if (!text.empty()) add(tag_mark, job_tag);
  return text;
}

FileCommit FileCommit::parse(std::string_view text) {
  FileCommit commit;
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    if (end == 0) continue;
    const std::string value{text.substr(1, end - 1)};
    const char mark = text.front();
    if (mark == tag_mark) commit.job_tag = value;
    if (mark == path_mark) commit.parts.push_back({value});
    if (mark == receipt_mark && !commit.parts.empty()) commit.parts.back().receipt = value;
    if (mark == replaced_mark) commit.replaced_folders.push_back(value);
    if (mark == success_mark) commit.success_files.push_back(value);
    if (mark == waiting_list_mark) commit.waiting_folders.emplace();
    if (mark == waiting_mark && commit.waiting_folders) commit.waiting_folders->push_back(value);
  }
  return commit;
}

// Old files go after the new ones have come, so that a crash in between loses nothing. Marks come last.
std::vector<std::string> FileCommit::apply(const Location& table) const {
  std::vector<std::string> missing = publish_parts(table, parts);
  run_overlapped(replaced_folders.size(), [&](size_t index) {
    remove_other_files(*table.files, folder_of(table.path + '/' + replaced_folders[index]), job_tag);
  });
  run_overlapped(success_files.size(),
                 [&](size_t index) { mark_success(*table.files, table.path + '/' + success_files[index]); });
  if (waiting_folders) store_waiting_folders(table, *this);
  return missing;
}

std::vector<std::string> stored_waiting_folders(const Location& table, std::string_view job_tag) {
  const std::string path = waiting_list_path(table, job_tag);
  if (!table.files->status(path)) return {};
  return FileCommit::parse(read_whole(*table.files->open(path)))
      .waiting_folders.value_or(std::vector<std::string>{});
}

}  // namespace weir
