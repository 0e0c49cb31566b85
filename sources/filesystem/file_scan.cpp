#include "sources/filesystem/file_scan.hpp"

#include "weir/column_builder.hpp"

namespace weir {
namespace {

std::optional<Column> metadata_of(const FileStatus& file, const Field& key) {
  if (key.name == "file.path") return constant_text(key.type, file.path);
  if (key.name == "file.name") return constant_text(key.type, file.name());
  if (key.name == "file.size") return constant<int64_t>(key.type, static_cast<int64_t>(file.size));
  if (key.name == "file.modification-time") return constant<Timestamp>(key.type, {file.modified, 0});
  return std::nullopt;
}

}  // namespace

Schema file_metadata() {
  return {{"file.path", Type::string().not_null()},
          {"file.name", Type::string().not_null()},
          {"file.size", Type::bigint().not_null()},
          {"file.modification-time", Type::timestamp_ltz(3).not_null()}};
}

FileFormat::FileFormat(const FormatRegistry& formats, const FormatChoice& choice, const Schema& columns) {
  const std::shared_ptr<const BulkFormat> bulk = formats.find(choice).bulk;
  try {
    if (bulk && bulk->reading) {
      row_groups = bulk->reading(columns, choice.options);
    } else {
      records = formats.file_decoding(choice, columns);
    }
  } catch (Error& error) {
    throw std::move(error).at(choice.span);
  }
}

FileScan::FileScan(const FileTableOptions& options, const FileColumns& columns, const FileFormat& format,
                   const ScanRequest& request)
    : location_{options.location},
      columns_{columns},
      partitions_{columns.partition, options.null_partition},
      metadata_{request.metadata},
      charset_{format.records.file_charset} {
  ScanRequest of_format = request;
  of_format.columns = {};
  for (const int column : columns.stored_at)
    of_format.columns.fields.push_back(request.columns.field(column));
  std::erase_if(of_format.metadata, [](const Field& key) { return metadata_of({}, key).has_value(); });
  if (format.row_groups) {
    open_row_groups_ = format.row_groups(of_format);
  } else {
    decoder_ = format.records.make_decoder(of_format);
  }
}

FileScan::Constants FileScan::constants_of(const FileStatus& file) const {
  Constants constants(columns_.stored.size() + columns_.partition.size());
  const std::vector<Column> values =
      partitions_.values_of(std::string_view{file.path}.substr(location_.path.size()));
  for (size_t i = 0; i < values.size(); ++i) constants[columns_.partition_at[i]] = values[i];
  for (const Field& key : metadata_) constants.push_back(metadata_of(file, key));
  return constants;
}

Batch FileScan::complete(const Batch& decoded, const Constants& constants) {
  if (decoded.columns().size() == constants.size()) return decoded;
  std::vector<Column> columns;
  columns.reserve(constants.size());
  size_t next = 0;
  for (const std::optional<Column>& constant : constants)
    columns.push_back(constant ? *constant : decoded.column(next++));
  return decoded.with_columns(std::move(columns));
}

}  // namespace weir
