#include "sources/kafka/record_decoder.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/wording.hpp"

namespace weir::kafka {
namespace {

constexpr std::string_view value_prefix = "value.";

int key_column(const Schema& columns, const std::string& name, const std::string& prefix) {
  const auto column = std::ranges::find(columns, name, &Field::name);
  if (column == columns.end()) {
    throw input_error("`key.fields` names `{}`, which is not a physical column", name)
        .hint(did_you_mean(name, names_of(columns)));
  }
  if (!name.starts_with(prefix)) {
    throw input_error("the key column `{}` does not start with the `key.fields-prefix`, `{}`", name, prefix);
  }
  return static_cast<int>(column - columns.begin());
}

RecordLayout::Part make_part(const TableSpec& table, const FormatChoice& format, std::vector<int> columns,
                             std::string_view prefix) {
  Schema fields;
  for (const int index : columns) {
    fields.push_back({table.columns[index].name.substr(prefix.size()), table.columns[index].type});
  }
  return {std::move(columns), table.formats->decoding(format, fields)};
}

std::optional<RecordLayout::Part> key_part(const TableSpec& table, const SourceOptions& options) {
  if (options.key_format.has_value() == options.key_fields.empty()) {
    throw input_error("`key.format` and `key.fields` must be given together");
  }
  if (!options.key_format) return std::nullopt;
  if (!options.key_prefix.empty() && options.value_has_key) {
    throw input_error("`key.fields-prefix` needs 'value.fields-include' = 'EXCEPT_KEY'");
  }
  std::vector<int> columns;
  columns.reserve(options.key_fields.size());
  for (const auto& name : options.key_fields) {
    columns.push_back(key_column(table.columns, name, options.key_prefix));
  }
  auto part = make_part(table, *options.key_format, std::move(columns), options.key_prefix);
  if (!part.format.changes.insert_only()) {
    throw input_error("a key cannot be a changelog, as `{}` is", options.key_format->name)
        .at(options.key_format->span);
  }
  return part;
}

ScanRequest request_for(const RecordLayout::Part& part, const ScanRequest& of_table) {
  ScanRequest request{.overflow_is_null = of_table.overflow_is_null};
  for (const int column : part.columns) request.columns.fields.push_back(of_table.columns.field(column));
  return request;
}

/// Lines `keys` up with `values`, pairing each row of a record's value with each row of its key. Returns how
/// many rows were lost for want of a key.
uint64_t pair_up(DecodedMessages& keys, DecodedMessages& values) {
  if (keys.origins == values.origins && std::ranges::adjacent_find(keys.origins) == keys.origins.end()) {
    return 0;
  }
  std::vector<RowIndex> key_rows;
  std::vector<RowIndex> value_rows;
  std::vector<RowIndex> origins;
  uint64_t lost = 0;
  for (RowIndex row = 0; row < values.origins.size(); ++row) {
    const auto partners = std::ranges::equal_range(keys.origins, values.origins[row]);
    if (partners.empty()) ++lost;
    for (auto key = partners.begin(); key != partners.end(); ++key) {
      key_rows.push_back(static_cast<RowIndex>(key - keys.origins.begin()));
      value_rows.push_back(row);
      origins.push_back(*key);
    }
  }
  keys = {keys.batch.gather(key_rows), origins};
  values = {values.batch.gather(value_rows), origins};
  return lost;
}

void place(const RecordLayout::Part& part, const Batch& decoded, std::vector<Column>& columns) {
  for (size_t field = 0; field < part.columns.size(); ++field) {
    columns[part.columns[field]] = decoded.column(field);
  }
}

}  // namespace

RecordLayout RecordLayout::of(const TableSpec& table, const SourceOptions& options) {
  auto key = key_part(table, options);
  std::vector<int> in_value;
  for (int column = 0; column < std::ssize(table.columns); ++column) {
    if (options.value_has_key || !key || std::ranges::count(key->columns, column) == 0) {
      in_value.push_back(column);
    }
  }
  const FormatChoice& format = options.format ? *options.format : *options.value_format;
  return {table.columns, std::move(key), make_part(table, format, std::move(in_value), "")};
}

Schema RecordLayout::metadata() const {
  Schema fields = record_metadata();
  for (const Field& field : value.format.metadata) {
    fields.push_back({std::string{value_prefix} + field.name, field.type});
  }
  return fields;
}

RecordDecoder::RecordDecoder(RecordLayout layout, const ScanRequest& request)
    : layout_{std::move(layout)}, metadata_{request.metadata} {
  ScanRequest of_values = request_for(layout_.value, request);
  for (const Field& field : metadata_) {
    if (field.name.starts_with(value_prefix)) {
      of_values.metadata.push_back({field.name.substr(value_prefix.size()), field.type});
    }
  }
  values_ = layout_.value.format.make_decoder(of_values);
  if (layout_.key) keys_ = layout_.key->format.make_decoder(request_for(*layout_.key, request));
}

Records::Wanted RecordDecoder::wanted() const {
  return {.keys = keys_ != nullptr, .headers = std::ranges::count(metadata_, "headers", &Field::name) > 0};
}

Batch RecordDecoder::decode(const Records& records,
                            const std::function<void(DropReason, uint64_t)>& count_dropped) const {
  const auto place_of = [&](size_t index) {
    return fmt::format("topic `{}`, partition {}, offset {}", records.partition.topic,
                       records.partition.index, records.envelopes[index].offset);
  };
  DecodedMessages values = values_->decode(records.values, {records.bytes, place_of, count_dropped});

  std::vector<Column> columns;
  for (const Field& column : layout_.columns) columns.push_back(Column::null(column.type));
  if (keys_) {
    const auto place_of_key = [&](size_t index) { return "the key at " + place_of(index); };
    // A record with an unreadable key is counted below, once.
    DecodedMessages keys =
        keys_->decode(records.keys, {records.bytes, place_of_key, [](DropReason, uint64_t) {}});
    if (const uint64_t lost = pair_up(keys, values)) count_dropped(DropReason::unreadable, lost);
    place(*layout_.key, keys.batch, columns);
  }
  place(layout_.value, values.batch, columns);

  size_t next_of_format = layout_.value.columns.size();
  for (const Field& field : metadata_) {
    columns.push_back(field.name.starts_with(value_prefix) ? values.batch.column(next_of_format++)
                                                           : metadata_column(field, records, values.origins));
  }
  return values.batch.with_columns(std::move(columns));
}

}  // namespace weir::kafka
