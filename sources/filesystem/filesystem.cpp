#include "sources/filesystem/filesystem.hpp"

#include "core/regex.hpp"
#include "sources/filesystem/file_enumerator.hpp"
#include "sources/filesystem/file_reader.hpp"

namespace weir {

TableSource filesystem_source(const TableSpec& table) {
  const auto options = read_file_options(table);
  if (options.path_pattern) Regex{*options.path_pattern}.require_valid();
  const FileColumns columns{table};
  const FileFormat format{*table.formats, *options.format, columns.stored};
  const Schema& of_format = format.records.metadata;

  TableSource source{
      .changes = format.records.changes, .metadata = file_metadata(), .partition_key = table.partition_key};
  source.metadata.insert(source.metadata.end(), of_format.begin(), of_format.end());
  source.scan = [options, columns, format](const ScanRequest& request) {
    const auto scan = std::make_shared<const FileScan>(options, columns, format, request);
    const auto make_enumerator = [options, scan, test = request.may_hold_rows](const TaskContext&) {
      return make_file_enumerator(options, scan->partitions(), test);
    };
    const std::optional<Duration> interval = options.monitor_interval;
    return Source{.make_enumerator = make_enumerator,
                  .make_reader = std::bind_front(make_file_reader, scan),
                  .discovery_interval = interval ? std::optional{interval->millis} : std::nullopt,
                  .bounded = !interval,
                  .ordered = !format.records.changes.insert_only(),
                  .blocks = options.location.files->is_remote()};
  };
  return source;
}

}  // namespace weir
