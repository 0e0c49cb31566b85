#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "clients/files/table_options.hpp"
#include "sinks/filesystem/commit.hpp"
#include "weir/bulk_format.hpp"
#include "weir/task.hpp"

namespace weir {

/// The drafts that one writer is filling, at most one in each folder. However many folders there are, it
/// keeps a bounded number of bytes in memory.
class PartFiles {
public:
  /// `tag` goes into the name of each file, and must differ between sinks. The names end with `suffix`.
  PartFiles(FileTableOptions options, std::string tag, const TaskContext& context, std::string suffix = "");

  void set_tag(std::string tag) { tag_ = std::move(tag); }

  /// How many more bytes the current file of `folder` takes before it is full.
  uint64_t room_in(const std::string& folder) const;
  /// Appends whole records. `folder` is relative to the table's, and empty or ends with a slash.
  void append(const std::string& folder, std::string_view records);
  /// Likewise for a bulk format, whose files are ended as they are rolled.
  void append(const std::string& folder, const Batch& rows, const BulkWriterFactory& make_writer);
  /// Makes every file durable, and hands them over. Those of one folder are in the order written.
  std::vector<SealedPart> finish_all();

private:
  struct Part {
    std::string path;
    uint64_t number = 0;
    Millis started = 0;
    Millis last_written = 0;
    uint64_t size = 0;
    /// Small pieces are gathered here.
    std::string unwritten;
    /// Null until the first bytes are written.
    std::unique_ptr<Draft> draft;
    /// Of a bulk format, until the file is ended.
    std::unique_ptr<BulkWriter> writer;
  };

  Part& current_part(const std::string& folder);
  Part start(const std::string& folder);
  void add(Part& part, std::string_view bytes);
  void end_file(Part& part);
  void roll(Part& part);
  bool is_due(const Part& part) const;
  void write(Part& part, std::string_view bytes) const;
  void flush(Part& part);
  std::vector<Part*> all_parts();

  FileTableOptions options_;
  std::shared_ptr<const Clock> clock_;
  int64_t started_micros_;
  std::string tag_;
  std::string suffix_;
  int partition_;
  uint64_t parts_started_ = 0;
  std::unordered_map<std::string, Part> parts_;
  /// Those that take no more. They are sealed with the rest, and remove themselves if it does not come to
  /// that.
  std::vector<Part> full_parts_;
  size_t unwritten_bytes_ = 0;
  /// By the writers of a bulk format.
  size_t held_bytes_ = 0;
};

}  // namespace weir
