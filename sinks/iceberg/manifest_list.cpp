#include "sinks/iceberg/manifest_list.hpp"

#include "core/errors.hpp"
#include "formats/avro/datum_reader.hpp"
#include "sinks/iceberg/avro_records.hpp"

namespace weir::iceberg {
namespace {

/// The positions of the fields below.
enum ListField : uint8_t {
  path_at,
  length_at,
  spec_at,
  content_at,
  sequence_at,
  least_sequence_at,
  snapshot_at,
  file_counts_at,
  existing_files_at,
  deleted_files_at,
  row_counts_at,
  existing_rows_at,
  deleted_rows_at,
  partitions_at,
  key_metadata_at,
  old_file_counts_at,
};

TableField list_record() {
  const Type an_int = Type::integer().not_null();
  const Type a_long = Type::bigint().not_null();
  TableField summary = struct_of({{509, "contains_null", Type::boolean().not_null()},
                                  {518, "contains_nan", Type::boolean()},
                                  {510, "lower_bound", Type::bytes()},
                                  {511, "upper_bound", Type::bytes()}},
                                 508);
  summary.type = summary.type.not_null();
  return struct_of({{500, "manifest_path", Type::string().not_null()},
                    {501, "manifest_length", a_long},
                    {502, "partition_spec_id", an_int},
                    {517, "content", an_int},
                    {515, "sequence_number", a_long},
                    {516, "min_sequence_number", a_long},
                    {503, "added_snapshot_id", a_long},
                    {504, "added_files_count", an_int},
                    {505, "existing_files_count", an_int},
                    {506, "deleted_files_count", an_int},
                    {512, "added_rows_count", a_long},
                    {513, "existing_rows_count", a_long},
                    {514, "deleted_rows_count", a_long},
                    TableField{507, "partitions", Type::array({})}.with_inner({summary}),
                    {519, "key_metadata", Type::bytes()}},
                   0, "manifest_file");
}

/// What version 1 lacks is optional, and earlier writers gave three fields other names.
TableField lenient_list_record() {
  std::vector<TableField> fields = list_record().inner;
  for (size_t i = content_at; i < partitions_at; ++i) fields[i].type = fields[i].type.with_nullable(true);
  for (const char* name : {"added_data_files_count", "existing_data_files_count", "deleted_data_files_count"})
    fields.push_back({0, name, Type::integer()});
  return struct_of(std::move(fields));
}

template <class T>
std::optional<T> value_at(const Column& column, RowIndex row) {
  return column.is_null(row) ? std::nullopt : std::optional{column.at<T>(row)};
}

std::optional<std::string> bytes_at(const Column& column, RowIndex row) {
  if (column.is_null(row)) return std::nullopt;
  return std::string{column.at<StringRef>(row).view()};
}

std::optional<std::vector<FieldSummary>> summaries_at(const Column& lists, RowIndex row) {
  if (lists.is_null(row)) return std::nullopt;
  const std::span<const Column> fields = lists.child(0).children();
  const ListRef list = lists.at<ListRef>(row);
  std::vector<FieldSummary> summaries;
  for (RowIndex i = list.first; i < list.end(); ++i)
    summaries.push_back({fields[0].at<bool>(i), value_at<bool>(fields[1], i), bytes_at(fields[2], i),
                         bytes_at(fields[3], i)});
  return summaries;
}

ManifestKind kind_numbered(int64_t number) {
  if (number != 0 && number != 1) throw input_error("a manifest has the unknown `content` {}", number);
  return static_cast<ManifestKind>(number);
}

ManifestFile manifest_at(const Batch& list, RowIndex row) {
  const auto or_zero = [&](size_t field) { return value_at<int64_t>(list.column(field), row).value_or(0); };
  const auto required = [&](size_t field) {
    if (list.column(field).is_null(row))
      throw input_error("a manifest lacks `{}`", lenient_list_record().inner[field].name);
    return list.column(field).at<int64_t>(row);
  };
  const auto counts = [&](size_t first) {
    return ManifestFile::Counts{required(first), required(first + 1), required(first + 2)};
  };
  return {.address = *bytes_at(list.column(path_at), row),
          .bytes = required(length_at),
          .spec_id = static_cast<int>(required(spec_at)),
          .kind = kind_numbered(or_zero(content_at)),
          .sequence_number = or_zero(sequence_at),
          .least_sequence_number = or_zero(least_sequence_at),
          .snapshot_id = required(snapshot_at),
          .files = counts(list.column(old_file_counts_at).is_null(row) ? file_counts_at : old_file_counts_at),
          .rows = counts(row_counts_at),
          .partitions = summaries_at(list.column(partitions_at), row),
          .key_metadata = bytes_at(list.column(key_metadata_at), row)};
}

void set_summary(ColumnBuilder& summaries, RowIndex row, const FieldSummary& summary) {
  FieldSetter{summaries, row}
      .flag(summary.has_null)
      .flag(summary.has_nan)
      .bytes(summary.lower_bound)
      .bytes(summary.upper_bound);
}

void append_manifest(ColumnBuilder& list, const ManifestFile& manifest) {
  FieldSetter out = FieldSetter::append_to(list);
  out.bytes(manifest.address)
      .number(manifest.bytes)
      .number(manifest.spec_id)
      .number(static_cast<int>(manifest.kind));
  out.number(manifest.sequence_number).number(manifest.least_sequence_number).number(manifest.snapshot_id);
  for (const auto& [added, existing, deleted] : {manifest.files, manifest.rows})
    out.number(added).number(existing).number(deleted);
  manifest.partitions ? out.list(*manifest.partitions, set_summary) : out.null();
  out.bytes(manifest.key_metadata);
}

}  // namespace

std::vector<ManifestFile> read_manifest_list(std::string_view file) {
  const Batch list = read_records(lenient_list_record(), file);
  std::vector<ManifestFile> manifests;
  for (const RowIndex row : list.rows()) manifests.push_back(manifest_at(list, row));
  return manifests;
}

std::string write_manifest_list(const Snapshot& snapshot, std::span<const ManifestFile> manifests) {
  const TableField record = list_record();
  ColumnBuilder list{record.type};
  for (const ManifestFile& manifest : manifests) append_manifest(list, manifest);
  const Batch rows = avro::batch_of(std::move(list));
  return write_records(
      record, {&rows, 1},
      {{"snapshot-id", std::to_string(snapshot.id)},
       {"parent-snapshot-id", snapshot.parent_id ? std::to_string(*snapshot.parent_id) : "null"},
       {"sequence-number", std::to_string(snapshot.sequence_number)},
       {"format-version", "2"}});
}

}  // namespace weir::iceberg
