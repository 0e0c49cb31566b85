#include "sinks/iceberg/manifest.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "formats/avro/datum_reader.hpp"
#include "sinks/iceberg/avro_records.hpp"

namespace weir::iceberg {
namespace {

enum EntryStatus : uint8_t { existing_entry, added_entry };

/// The positions of the fields below.
enum EntryField : uint8_t { status_at, snapshot_at, sequence_at, file_sequence_at, file_at };
enum FileField : uint8_t { content_at, path_at, format_at, partition_at, rows_at, bytes_at };

TableField required(TableField field, int id, std::string name) {
  return {id, std::move(name), field.type.not_null(), false, std::move(field.inner)};
}

TableField list_of(int id, std::string name, TableField element) {
  return TableField{id, std::move(name), Type::array({})}.with_inner({std::move(element)});
}

/// The id of its values follows that of its keys.
TableField by_column(int id, std::string name, int key_id, const Type& value) {
  const TableField entry =
      struct_of({{key_id, "key", Type::integer().not_null()}, {key_id + 1, "value", value.not_null()}});
  return list_of(id, std::move(name), required(entry, map_entry_id, ""));
}

TableField entry_record(const TableField& partition) {
  const Type an_int = Type::integer().not_null();
  const Type a_long = Type::bigint().not_null();
  const TableField file = struct_of({{134, "content", an_int},
                                     {100, "file_path", Type::string().not_null()},
                                     {101, "file_format", Type::string().not_null()},
                                     required(partition, 102, "partition"),
                                     {103, "record_count", a_long},
                                     {104, "file_size_in_bytes", a_long},
                                     by_column(108, "column_sizes", 117, a_long),
                                     by_column(109, "value_counts", 119, a_long),
                                     by_column(110, "null_value_counts", 121, a_long),
                                     by_column(137, "nan_value_counts", 138, a_long),
                                     by_column(125, "lower_bounds", 126, Type::bytes()),
                                     by_column(128, "upper_bounds", 129, Type::bytes()),
                                     {131, "key_metadata", Type::bytes()},
                                     list_of(132, "split_offsets", {133, "", a_long}),
                                     list_of(135, "equality_ids", {136, "", an_int}),
                                     {140, "sort_order_id", Type::integer()}});
  return struct_of({{0, "status", an_int},
                    {1, "snapshot_id", Type::bigint()},
                    {3, "sequence_number", Type::bigint()},
                    {4, "file_sequence_number", Type::bigint()},
                    required(file, 2, "data_file")},
                   0, "manifest_entry");
}

/// Sets a map from the id of each column to what `measure` gives for it, if that is anything.
template <class T>
void set_by_column(FieldSetter& out, const ContentFile& file, auto measure) {
  std::vector<std::pair<int, T>> measured;
  for (const ColumnMetrics& column : file.columns) {
    if (std::optional<T> value = measure(column)) measured.emplace_back(column.id, std::move(*value));
  }
  out.list(measured, [](ColumnBuilder& entries, RowIndex row, const std::pair<int, T>& entry) {
    FieldSetter fields{entries, row};
    if constexpr (std::is_same_v<T, std::string>) {
      fields.number(entry.first).bytes(entry.second);
    } else {
      fields.number(entry.first).number(entry.second);
    }
  });
}

void set_metrics(FieldSetter& out, const ContentFile& file) {
  out.null();
  set_by_column<int64_t>(out, file, [&](const ColumnMetrics&) { return file.rows; });
  set_by_column<int64_t>(out, file, [](const ColumnMetrics& column) { return column.statistics.nulls(); });
  set_by_column<int64_t>(out, file, [](const ColumnMetrics& column) { return column.statistics.nans(); });
  for (const auto bound : {&Statistics::lower_bound, &Statistics::upper_bound}) {
    set_by_column<std::string>(out, file, [bound](const ColumnMetrics& column) {
      const size_t length = column.mode.bound_length;
      return length > 0 ? (column.statistics.*bound)(length) : std::nullopt;
    });
  }
}

/// With `inherited` in place of NULL.
Batch inheriting(const Batch& entries, EntryField field, int64_t inherited) {
  std::vector<Column> columns{entries.columns().begin(), entries.columns().end()};
  const ColumnView<int64_t> own = columns[field].view<int64_t>();
  ColumnBuilder filled{Type::bigint(), entries.rows().bound()};
  for (const RowIndex row : entries.rows()) filled.set<int64_t>(row, own.is_null(row) ? inherited : own[row]);
  columns[field] = std::move(filled).finish();
  return entries.with_columns(std::move(columns));
}

FieldSummary summary_of(std::span<const Batch> entries, const Type& type, size_t field) {
  Statistics values{type};
  for (const Batch& batch : entries)
    values.add(batch.column(file_at).child(partition_at).child(field), batch.rows());
  return {values.nulls() > 0, values.nans().value_or(0) > 0, values.lower_bound(), values.upper_bound()};
}

}  // namespace

Manifest::Manifest(ManifestKind kind, int spec_id, const TableField& partition)
    : kind_{kind}, spec_id_{spec_id}, record_{entry_record(partition)} {}

// An added entry inherits its sequence numbers, so that it holds whichever attempt to commit succeeds.
void Manifest::add_files(Content content, const std::deque<ContentFile>& files,
                         const Destination& destination, const std::vector<int>& equality_ids) {
  const auto set_id = [](ColumnBuilder& ids, RowIndex row, int id) { ids.set<int64_t>(row, id); };
  ColumnBuilder entries{record_.type};
  for (const ContentFile& file : files) {
    FieldSetter out = FieldSetter::append_to(entries).number(added_entry).null().null().null().record();
    out.number(static_cast<int>(content)).bytes(destination.address_of(file)).bytes("PARQUET");
    FieldSetter partition = out.record();
    for (const Column& value : file.partition->values) partition.copy(value);
    out.number(file.rows).number(file.bytes);
    set_metrics(out, file);
    out.null().null();
    equality_ids.empty() ? out.null() : out.list(equality_ids, set_id);
    out.null();
  }
  entries_.push_back(avro::batch_of(std::move(entries)));
}

void Manifest::add_encoded(std::string_view file) { entries_.push_back(read_records(record_, file)); }

void Manifest::carry_over(const ManifestFile& earlier, std::string_view file) {
  // An Avro file that is cut between two blocks looks whole.
  if (std::ssize(file) != earlier.bytes)
    throw input_error("it has {} bytes, but is listed with {}", file.size(), earlier.bytes);
  Batch entries = read_records(record_, file);
  for (const EntryField field : {sequence_at, file_sequence_at})
    entries = inheriting(entries, field, earlier.sequence_number);
  std::vector<Column> columns{entries.columns().begin(), entries.columns().end()};
  columns[status_at] = constant<int64_t>(Type::integer(), existing_entry);
  entries_.push_back(entries.with_columns(std::move(columns)));
}

std::string Manifest::encode() const { return write_records(record_, entries_, {}); }

std::string Manifest::write(const TableMetadata& table, int64_t snapshot_id) const {
  std::vector<Batch> entries;
  entries.reserve(entries_.size());
  for (const Batch& batch : entries_) entries.push_back(inheriting(batch, snapshot_at, snapshot_id));
  return write_records(record_, entries,
                       {{"schema", table.schema_json},
                        {"schema-id", std::to_string(table.schema_id)},
                        {"partition-spec", table.spec(spec_id_).json},
                        {"partition-spec-id", std::to_string(spec_id_)},
                        {"format-version", "2"},
                        {"content", kind_ == ManifestKind::data ? "data" : "deletes"}});
}

ManifestFile Manifest::describe() const {
  ManifestFile described{.spec_id = spec_id_, .kind = kind_, .least_sequence_number = INT64_MAX};
  for (const Batch& batch : entries_) {
    for (const RowIndex row : batch.rows()) {
      const bool is_added = batch.column(status_at).at<int64_t>(row) == added_entry;
      const auto count = is_added ? &ManifestFile::Counts::added : &ManifestFile::Counts::existing;
      described.files.*count += 1;
      described.rows.*count += batch.column(file_at).child(rows_at).at<int64_t>(row);
      if (is_added) continue;
      described.least_sequence_number =
          std::min(described.least_sequence_number, batch.column(sequence_at).at<int64_t>(row));
    }
  }
  std::vector<FieldSummary>& summaries = described.partitions.emplace();
  for (const TableField& field : record_.inner[file_at].inner[partition_at].inner)
    summaries.push_back(summary_of(entries_, field.type, summaries.size()));
  return described;
}

void Manifest::count_into(ContentTotals& totals) const {
  for (const Batch& batch : entries_) {
    const Column& file = batch.column(file_at);
    for (const RowIndex row : batch.rows()) {
      FileTotals& total = totals.at(file.child(content_at).at<int64_t>(row));
      total.files += 1;
      total.rows += file.child(rows_at).at<int64_t>(row);
      total.bytes += file.child(bytes_at).at<int64_t>(row);
    }
  }
}

}  // namespace weir::iceberg
