#include "sources/filesystem/filesystem.hpp"

#include "core/regex.hpp"
#include "sources/filesystem/file_reader.hpp"

namespace weir {
namespace {

class FileEnumerator final : public SplitEnumerator {
public:
  explicit FileEnumerator(const FileTableOptions& options) : location_{options.location} {
    if (options.path_pattern) pattern_.emplace(*options.path_pattern).require_valid();
  }

  std::vector<Split> discover(Round /*round*/) override {
    std::vector<Split> splits;
    for (FileStatus& file : visible_files(*location_.files, location_.path)) {
      // An empty file in a folder may have only just been made, and is found again once it is filled.
      if (file.size == 0 && file.path != location_.path) continue;
      if (pattern_ && !pattern_->matches(file.path)) continue;
      splits.push_back({.name = std::move(file.path)});
    }
    return splits;
  }

private:
  Location location_;
  std::optional<Regex> pattern_;
};

}  // namespace

TableSource filesystem_source(const TableSpec& table) {
  const auto options = read_file_options(table);
  if (options.path_pattern) Regex{*options.path_pattern}.require_valid();
  const FileColumns columns{table};
  const DecodingFormat format = table.formats->decoding(*options.format, columns.stored);

  TableSource source{.changes = format.changes, .metadata = file_metadata()};
  source.metadata.insert(source.metadata.end(), format.metadata.begin(), format.metadata.end());
  source.scan = [options, columns, format](const ScanRequest& request) {
    const auto scan = std::make_shared<const FileScan>(options, columns, format, request);
    const std::optional<Duration> interval = options.monitor_interval;
    return Source{.make_enumerator =
                      [options](const TaskContext&) { return std::make_unique<FileEnumerator>(options); },
                  .make_reader = std::bind_front(make_file_reader, scan),
                  .discovery_interval = interval ? std::optional{interval->millis} : std::nullopt,
                  .bounded = !interval,
                  .ordered = !format.changes.insert_only()};
  };
  return source;
}

}  // namespace weir
