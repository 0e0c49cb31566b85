#include "sinks/iceberg/avro_records.hpp"

#include "core/big_endian.hpp"
#include "core/decimal.hpp"
#include "core/errors.hpp"
#include "core/wording.hpp"

namespace weir::iceberg {
namespace {

std::string avro_type(const TableField& field);

std::string optional_if_nullable(const TableField& field) {
  return field.type.nullable() ? fmt::format(R"(["null",{}])", avro_type(field)) : avro_type(field);
}

std::string record_type(std::string_view name, const TableField& record) {
  const auto field_json = [](const TableField& field) {
    return fmt::format(R"({{"name":"{}","type":{}{},"field-id":{}}})", field.name,
                       optional_if_nullable(field), field.type.nullable() ? R"(,"default":null)" : "",
                       field.id);
  };
  return fmt::format(R"({{"type":"record","name":"{}","fields":[{}]}})", name,
                     joined(record.inner, ",", field_json));
}

std::string list_type(const TableField& element) {
  if (element.id != map_entry_id)
    return fmt::format(R"({{"type":"array","items":{},"element-id":{}}})", optional_if_nullable(element),
                       element.id);
  const std::string name = fmt::format("k{}_v{}", element.inner[0].id, element.inner[1].id);
  return fmt::format(R"({{"type":"array","items":{},"logicalType":"map"}})", record_type(name, element));
}

std::string fixed_type(const TableField& field, size_t size, std::string_view more) {
  return fmt::format(R"({{"type":"fixed","name":"fixed_{}","size":{}{}}})", field.id, size, more);
}

std::string avro_type(const TableField& field) {
  const Type& type = field.type;
  switch (type.kind()) {
    case TypeKind::row: return record_type(fmt::format("r{}", field.id), field);
    case TypeKind::array: return list_type(field.inner[0]);
    case TypeKind::varbinary: return R"("bytes")";
    case TypeKind::date: return R"({"type":"int","logicalType":"date"})";
    case TypeKind::time: return R"({"type":"long","logicalType":"time-micros"})";
    case TypeKind::timestamp:
    case TypeKind::timestamp_ltz:
      return fmt::format(R"({{"type":"long","logicalType":"timestamp-micros","adjust-to-utc":{}}})",
                         type.is(TypeKind::timestamp_ltz));
    case TypeKind::binary:
      // The specification has `fixed` for all, but Iceberg's Java library reads a length before a plain one.
      return field.is_uuid ? fixed_type(field, type.length(), R"(,"logicalType":"uuid")") : R"("bytes")";
    case TypeKind::decimal:
      return fixed_type(field, big_endian::shortest_size(decimal::powers_of_ten[type.precision()] - 1),
                        fmt::format(R"(,"logicalType":"decimal","precision":{},"scale":{})", type.precision(),
                                    type.scale()));
    default: return '"' + type_name(field) + '"';
  }
}

}  // namespace

std::string write_records(const TableField& record, std::span<const Batch> rows, avro::HeaderEntries header) {
  const std::unique_ptr<BulkWriter> writer = avro::container_writing(
      record_type(record.name, record), "deflate", record.type.fields(), std::move(header))();
  std::string file;
  for (const Batch& batch : rows) writer->write(batch, file);
  writer->finish(file);
  return file;
}

Batch read_records(const TableField& record, std::string_view file) {
  const std::shared_ptr<const FileDecoder> decoder = avro::open_container(file, record.type.fields(), {});
  Batch records = decoder->decode(file.substr(decoder->preamble_size()),
                                  {.place_of = [](size_t) { return "its records"; }});
  // The decoder lets a whole record be null, which then has none of its required fields.
  for (const RowIndex row : records.rows()) {
    if (records.column(0).is_null(row)) throw input_error("one of its records is null");
  }
  return records;
}

FieldSetter FieldSetter::append_to(ColumnBuilder& rows) {
  rows.resize(rows.size() + 1);
  return {rows, rows.size() - 1};
}

FieldSetter& FieldSetter::number(std::optional<int64_t> value) {
  if (!value) return null();
  next().set<int64_t>(row_, *value);
  return *this;
}

FieldSetter& FieldSetter::flag(std::optional<bool> value) {
  if (!value) return null();
  next().set<bool>(row_, *value);
  return *this;
}

FieldSetter& FieldSetter::bytes(const std::optional<std::string>& value) {
  if (!value) return null();
  next().set_text(row_, *value);
  return *this;
}

FieldSetter& FieldSetter::null() {
  next().set_null(row_);
  return *this;
}

FieldSetter& FieldSetter::copy(const Column& value) {
  next().copy_value(row_, value, 0);
  return *this;
}

}  // namespace weir::iceberg
