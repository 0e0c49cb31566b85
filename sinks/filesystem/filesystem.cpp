#include "sinks/filesystem/filesystem.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "sinks/filesystem/file_writer.hpp"

namespace weir {
namespace {

/// The folder that a statement names in full: that of a table without partitions, or of a PARTITION clause
/// with a value for each partition column.
std::optional<std::string> named_folder(const PartitionPaths& partitions, const WriteRequest& request) {
  std::vector<Column> values;
  for (const Field& column : partitions.columns()) {
    const auto given =
        std::ranges::find(request.static_partition, column.name, &std::pair<std::string, std::string>::first);
    if (given == request.static_partition.end()) return std::nullopt;
    values.push_back(partitions.value_of(column, given->second));
  }
  return partitions.folders_of(values, 0);
}

/// Unset if the format's files are its records, one after another.
BulkWriterFactory bulk_writing(const FormatRegistry& formats, const FormatChoice& choice,
                               const Schema& columns) {
  const std::shared_ptr<const BulkFormat> bulk = formats.find(choice).bulk;
  try {
    if (choice.name == "avro-confluent")
      throw input_error("'avro-confluent' is for messages").hint("files take 'avro'");
    return bulk && bulk->writing ? bulk->writing(columns, choice.options) : nullptr;
  } catch (Error& error) {
    throw std::move(error).at(choice.span);
  }
}

}  // namespace

TableSink filesystem_sink(const TableSpec& table) {
  FileTableOptions options = read_file_options(table);
  if (options.auto_compaction) options.roll_size = options.compaction_size.value_or(options.roll_size);
  const FileColumns columns{table};
  const PartitionPaths partitions{columns.partition, options.null_partition};
  const BulkWriterFactory make_bulk_writer = bulk_writing(*table.formats, *options.format, columns.stored);
  const EncodingFormat format =
      make_bulk_writer ? EncodingFormat{} : table.formats->encoding(*options.format, columns.stored);
  std::optional<WaitingPartitions> waiting;
  if (wants_success_files(options.partition_commit))
    waiting.emplace(options.partition_commit, columns.partition);
  const bool batch_mode = table.batch_mode;
  const auto write = [=](const WriteRequest& request) {
    const auto writing = std::make_shared<const FileWriting>(
        FileWriting{.options = options,
                    .columns = columns,
                    .partitions = partitions,
                    .encoder = format.file_encoder ? format.file_encoder : format.encoder,
                    .make_bulk_writer = make_bulk_writer,
                    .job_tag = request.tag,
                    .overwrite = request.overwrite,
                    .named_folder = request.overwrite ? named_folder(partitions, request) : std::nullopt,
                    .waiting = waiting,
                    .batch_mode = batch_mode});
    return Sink{.make_writer = std::bind_front(make_file_writer, writing), .resumable = !request.overwrite};
  };
  // Only a single writer knows that no other still has rows for a partition.
  const bool writes_alone = waiting || options.auto_compaction;
  return {.accepts = format.accepts,
          .can_overwrite = true,
          .parallelism = writes_alone ? 1 : options.parallelism,
          .write = write,
          .reads_watermark = waiting && options.partition_commit.by_partition_time};
}

}  // namespace weir
