#include "sinks/filesystem/part_files.hpp"

#include <chrono>

#include "core/errors.hpp"

namespace weir {
namespace {

constexpr size_t most_open_files = 64;
constexpr size_t most_unwritten_bytes = size_t{32} << 20U;
/// Smaller pieces are gathered before they are written.
constexpr size_t write_size = size_t{64} << 10U;

int64_t microseconds_now() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

}  // namespace

std::string hidden_path_of(std::string_view path) {
  const size_t name = path.rfind('/') + 1;
  return fmt::format("{}.{}.inprogress", path.substr(0, name), path.substr(name));
}

// Names start with the time, so that the files of a later job or restart sort after these.
PartFiles::PartFiles(FileTableOptions options, std::string tag, const TaskContext& context)
    : options_{std::move(options)},
      clock_{context.clock},
      started_micros_{microseconds_now()},
      tag_{std::move(tag)},
      partition_{context.partition} {
  options_.location.files->make_folder(options_.location.path);
}

PartFiles::~PartFiles() {
  for (const std::string& path : paths_) {
    try {
      options_.location.files->remove(hidden_path_of(options_.location.path + '/' + path));
    } catch (const Error&) {
      // The job is failing already, and a hidden file does no harm.
      continue;
    }
  }
}

void PartFiles::remove_hidden_files() const {
  const FileSystem& files = *options_.location.files;
  for (const FileStatus& file : files_below(files, options_.location.path)) {
    if (file.name().starts_with('.') && file.name().find(tag_) != std::string_view::npos)
      files.remove(file.path);
  }
}

uint64_t PartFiles::room_in(const std::string& folder) const {
  const auto found = parts_.find(folder);
  return options_.roll_size.bytes - (found == parts_.end() || is_due(found->second) ? 0 : found->second.size);
}

void PartFiles::append(const std::string& folder, std::string_view lines) {
  Part& part = parts_[folder];
  if (!part.hidden_path.empty() && is_due(part)) finish(part);
  if (part.hidden_path.empty()) part = start(folder);
  part.size += lines.size();
  if (lines.size() >= write_size) {
    flush(part);
    return write(part, lines);
  }
  part.unwritten += lines;
  unwritten_bytes_ += lines.size();
  if (part.unwritten.size() >= write_size) flush(part);
  if (unwritten_bytes_ < most_unwritten_bytes) return;
  for (auto& [name, other] : parts_) flush(other);
}

std::vector<std::string> PartFiles::finish_all() {
  for (auto& [folder, part] : parts_) {
    finish(part);
    options_.location.files->sync_folder(options_.location.path + '/' + folder);
  }
  parts_.clear();
  return std::exchange(paths_, {});
}

PartFiles::Part PartFiles::start(const std::string& folder) {
  options_.location.files->make_folder(options_.location.path + '/' + folder.substr(0, folder.size() - 1));
  paths_.push_back(
      fmt::format("{}part-{}-{}-{}-{:010}", folder, started_micros_, tag_, partition_, parts_started_++));
  return {.hidden_path = hidden_path_of(options_.location.path + '/' + paths_.back()),
          .started = clock_->now()};
}

bool PartFiles::is_due(const Part& part) const {
  return std::cmp_greater_equal(part.size, options_.roll_size.bytes) ||
         (options_.roll_interval && clock_->now() - part.started >= options_.roll_interval->millis);
}

void PartFiles::write(Part& part, std::string_view bytes) {
  if (part.file == nullptr) {
    if (open_files_ == most_open_files) {
      for (auto& [folder, other] : parts_) other.file.reset();
      open_files_ = 0;
    }
    part.file = options_.location.files->open_to_append(part.hidden_path);
    ++open_files_;
  }
  part.file->append(bytes);
}

void PartFiles::flush(Part& part) {
  if (part.unwritten.empty()) return;
  unwritten_bytes_ -= part.unwritten.size();
  write(part, std::exchange(part.unwritten, {}));
}

void PartFiles::finish(Part& part) {
  unwritten_bytes_ -= part.unwritten.size();
  write(part, part.unwritten);
  part.file->sync();
  --open_files_;
  part = {};
}

}  // namespace weir
