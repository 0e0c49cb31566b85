#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "clients/files/table_options.hpp"
#include "weir/task.hpp"

namespace weir {

/// The name under which the part file `path` is written.
std::string hidden_path_of(std::string_view path);

/// The hidden files that one writer is filling, at most one in each folder. However many folders there are,
/// it keeps a bounded number of files open and of bytes in memory.
class PartFiles {
public:
  /// `tag` goes into the name of each file, and must differ between sinks.
  PartFiles(FileTableOptions options, std::string tag, const TaskContext& context);
  PartFiles(const PartFiles&) = delete;
  PartFiles& operator=(const PartFiles&) = delete;
  PartFiles(PartFiles&&) = delete;
  PartFiles& operator=(PartFiles&&) = delete;
  /// Removes the files that `finish_all` has not handed over.
  ~PartFiles();

  void set_tag(std::string tag) { tag_ = std::move(tag); }
  /// Removes the hidden files that any writer with this tag has left.
  void remove_hidden_files() const;

  /// How many more bytes the current file of `folder` takes before it is full.
  uint64_t room_in(const std::string& folder) const;
  /// Appends whole lines. `folder` is relative to the table's, and empty or ends with a slash.
  void append(const std::string& folder, std::string_view lines);
  /// Makes every file durable, and hands over the relative paths that they are to get, in the order written.
  std::vector<std::string> finish_all();

private:
  struct Part {
    std::string hidden_path;
    Millis started = 0;
    uint64_t size = 0;
    std::string unwritten;
    std::unique_ptr<OutputFile> file;
  };

  Part start(const std::string& folder);
  bool is_due(const Part& part) const;
  void write(Part& part, std::string_view bytes);
  void flush(Part& part);
  void finish(Part& part);

  FileTableOptions options_;
  std::shared_ptr<const Clock> clock_;
  int64_t started_micros_;
  std::string tag_;
  int partition_;
  uint64_t parts_started_ = 0;
  std::unordered_map<std::string, Part> parts_;
  std::vector<std::string> paths_;
  size_t open_files_ = 0;
  size_t unwritten_bytes_ = 0;
};

}  // namespace weir
