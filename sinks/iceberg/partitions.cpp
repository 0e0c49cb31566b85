#include "sinks/iceberg/partitions.hpp"

#include <utility>

#include "clients/http/url.hpp"
#include "core/errors.hpp"
#include "core/utf8.hpp"
#include "weir/print.hpp"

namespace weir::iceberg {
namespace {

TableField source_of(const TableField& schema, const PartitionField& field) {
  const std::vector<size_t> path = path_to(schema, field.source_id);
  if (!path.empty()) return field_at(schema, path);
  if (field.transform == "void") return {.type = Type::integer()};
  throw input_error("the column of its partition field `{}` has been dropped", field.name);
}

/// Short enough for two to fit a folder's name.
std::string path_text(std::string_view text) {
  constexpr size_t longest = 100;
  std::string escaped = url_escaped(utf8::prefix(text, longest));
  for (size_t length = longest / 2; escaped.size() > longest; length /= 2)
    escaped = url_escaped(utf8::prefix(text, length));
  return escaped;
}

}  // namespace

// The fields are named by their ids, which unlike their names are fit for Avro and never change.
TableField partition_struct(const TableField& schema, const PartitionSpec& spec) {
  std::vector<TableField> fields;
  for (const PartitionField& field : spec.fields) {
    const TableField source = source_of(schema, field);
    const Transform transform{field.transform, source.type};
    fields.push_back({field.id, fmt::format("field_{}", field.id), transform.result(),
                      source.is_uuid && transform.keeps_type()});
  }
  return struct_of(std::move(fields));
}

const Column& column_at(const Batch& batch, std::span<const size_t> path) {
  const Column* column = &batch.column(path.front());
  for (const size_t field : path.subspan(1)) column = &column->child(field);
  return *column;
}

Partitioner::Partitioner(const TableField& schema, const TableField& written, const PartitionSpec& spec)
    : spec_id_{spec.id}, type_{partition_struct(schema, spec)} {
  for (const PartitionField& field : spec.fields)
    sources_.push_back(
        {field.name, {field.transform, source_of(schema, field).type}, path_to(written, field.source_id)});
  if (sources_.empty()) partitions_.push_back(std::make_shared<Partition>());
}

std::vector<Partitioner::Share> Partitioner::split(const Batch& batch) {
  if (sources_.empty()) return {{partitions_.front(), batch.rows()}};
  std::vector<Column> values;
  values.reserve(sources_.size());
  for (const auto& [name, transform, path] : sources_)
    values.push_back(path.empty() ? Column::null(transform.result())
                                  : transform.apply(column_at(batch, path), batch.rows()));

  const std::vector<uint32_t> numbers = numbers_.of(values, batch.rows());
  std::vector<uint32_t> present;
  for (const RowIndex row : batch.rows()) {
    const uint32_t number = numbers[row];
    if (number == partitions_.size()) {
      partitions_.push_back(new_partition({values, batch.rows()}, row));
      rows_.emplace_back();
    }
    if (rows_[number].empty()) present.push_back(number);
    rows_[number].push_back(row);
  }
  std::vector<Share> shares;
  shares.reserve(present.size());
  for (const uint32_t number : present)
    shares.push_back({partitions_[number], Selection{std::exchange(rows_[number], {})}});
  return shares;
}

// Folders are only for people to look at. Two partitions may share one, so a number tells their files apart.
PartitionPtr Partitioner::new_partition(const Batch& values, RowIndex row) const {
  const Batch own = values.select(Selection::range(row, 1)).compact();
  Partition partition{.values = {own.columns().begin(), own.columns().end()}};
  for (size_t i = 0; i < sources_.size(); ++i) {
    const Column& value = partition.values[i];
    partition.prefix += fmt::format("{}={}/", path_text(sources_[i].name),
                                    value.is_null(0) ? "null" : path_text(value_text(value, 0)));
  }
  partition.prefix += fmt::format("{}-", partitions_.size());
  return std::make_shared<const Partition>(std::move(partition));
}

}  // namespace weir::iceberg
