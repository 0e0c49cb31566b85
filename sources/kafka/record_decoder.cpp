#include "sources/kafka/record_decoder.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "formats/dead_records.hpp"
#include "weir/column_builder.hpp"

namespace weir::kafka {
namespace {

constexpr std::string_view value_prefix = "value.";

RecordLayout::Part decoded_part(const TableSpec& table, const RecordPart& part) {
  return {part.columns, table.formats->decoding(part.format, part.fields)};
}

ScanRequest request_for(const RecordLayout::Part& part, const ScanRequest& of_table) {
  ScanRequest request{.overflow_is_null = of_table.overflow_is_null};
  for (const int column : part.columns) request.columns.fields.push_back(of_table.columns.field(column));
  return request;
}

/// Makes each row of `values` an update, and gives each tombstone among `messages` a delete full of NULLs.
DecodedMessages as_upserts(const DecodedMessages& values, std::span<const Message> messages) {
  std::vector<RowIndex> rows;
  std::vector<RowIndex> origins;
  std::vector<ChangeKind> kinds;
  const auto add = [&](RowIndex row, RowIndex origin, ChangeKind kind) {
    rows.push_back(row);
    origins.push_back(origin);
    kinds.push_back(kind);
  };
  RowIndex row = 0;
  for (RowIndex origin = 0; origin < messages.size(); ++origin) {
    if (!messages[origin]) add(no_row, origin, ChangeKind::remove);
    for (; row < values.origins.size() && values.origins[row] == origin; ++row) {
      if (messages[origin]) add(row, origin, ChangeKind::update_after);
    }
  }
  std::vector<Column> columns;
  for (const Column& column : values.batch.columns()) columns.push_back(column.gather(rows));
  return {{std::move(columns), Selection::all(static_cast<RowIndex>(rows.size())), std::move(kinds)},
          std::move(origins)};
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

/// A column that key and value both hold is the value's, but a tombstone has only its key.
void fill_in_tombstones(const RecordLayout::Part& key, const Batch& keys, const Batch& values,
                        std::vector<Column>& columns) {
  const Selection tombstones =
      values.rows().filter([&](RowIndex row) { return values.kind(row) == ChangeKind::remove; });
  if (tombstones.empty()) return;
  const Selection updates = values.rows().without(tombstones);
  for (size_t field = 0; field < key.columns.size(); ++field) {
    Column& column = columns[key.columns[field]];
    ColumnBuilder merged{column.type(), values.size()};
    merged.copy_rows(updates, column);
    merged.copy_rows(tombstones, keys.column(field));
    column = std::move(merged).finish();
  }
}

}  // namespace

RecordLayout RecordLayout::of(const TableSpec& table, const TableOptions& options, Flavor flavor) {
  const RecordPart value = options.value_part(table.columns);
  RecordLayout layout{.columns = table.columns, .value = decoded_part(table, value), .flavor = flavor};
  check_value_changes(table, flavor, value.format, layout.value.format.changes);
  if (const auto key = options.key_part(table.columns)) {
    layout.key = decoded_part(table, *key);
    check_key_changes(key->format, layout.key->format.changes);
  }
  return layout;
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

bool RecordDecoder::reads(std::string_view metadata) const {
  return std::ranges::count(metadata_, metadata, &Field::name) > 0;
}

Records::Wanted RecordDecoder::wanted() const {
  return {.keys = keys_ != nullptr, .headers = reads("headers")};
}

Batch RecordDecoder::decode(const std::shared_ptr<const Records>& records, const TaskContext& context) const {
  const auto place_of = [records](size_t index) {
    return fmt::format("topic `{}`, partition {}, offset {}", records->partition.topic,
                       records->partition.index, records->envelopes[index].offset);
  };
  if (!context.keep_dropped) return decode(*records, {records->bytes, place_of, context.count_dropped}).batch;

  DeadRecords dead;
  DecodedMessages rows =
      decode(*records, {records->bytes, place_of, context.count_dropped, dead.collector()});
  const auto origin_of = [records, place_of](size_t index) {
    return RowOrigin{place_of(index), std::string{records->values[index].value_or("")}};
  };
  return dead.settle(rows.batch, std::move(rows.origins), origin_of, context);
}

/// Leaves in `values` only the rows that have a key.
DecodedMessages RecordDecoder::decode_keys(const Records& records, const DecodeInput& input,
                                           DecodedMessages& values) const {
  // A record with an unreadable key is counted below, once.
  DecodeInput of_keys{input.buffer, [&](size_t index) { return "the key at " + input.place_of(index); },
                      [](DropReason, uint64_t) {}};
  if (!input.set_aside) {
    DecodedMessages keys = keys_->decode(records.keys, of_keys);
    if (const uint64_t lost = pair_up(keys, values)) input.count_dropped(DropReason::unreadable, lost);
    return keys;
  }
  of_keys.set_aside = [&](size_t index, const Error& error) {
    input.set_aside(index, Error{error}.within("the key"));
  };
  DecodedMessages keys = keys_->decode(records.keys, of_keys);
  for (const RowIndex index : values.origins) {
    if (!std::ranges::binary_search(keys.origins, index))
      input.set_aside(index, Error{"the record has no key"});
  }
  pair_up(keys, values);
  return keys;
}

DecodedMessages RecordDecoder::decode(const Records& records, const DecodeInput& input) const {
  DecodedMessages values = values_->decode(records.values, input);
  if (layout_.flavor == Flavor::upsert) values = as_upserts(values, records.values);

  DecodedMessages keys;
  std::vector<Column> columns;
  for (const Field& column : layout_.columns) columns.push_back(Column::null(column.type));
  if (keys_) {
    keys = decode_keys(records, input, values);
    place(*layout_.key, keys.batch, columns);
  }
  place(layout_.value, values.batch, columns);
  if (layout_.flavor == Flavor::upsert) fill_in_tombstones(*layout_.key, keys.batch, values.batch, columns);

  size_t next_of_format = layout_.value.columns.size();
  for (const Field& field : metadata_) {
    columns.push_back(field.name.starts_with(value_prefix) ? values.batch.column(next_of_format++)
                                                           : metadata_column(field, records, values.origins));
  }
  return {values.batch.with_columns(std::move(columns)), std::move(values.origins)};
}

}  // namespace weir::kafka
