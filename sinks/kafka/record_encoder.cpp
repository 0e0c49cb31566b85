#include "sinks/kafka/record_encoder.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace weir::kafka {
namespace {

RecordEncoding::Part encoded_part(const TableSpec& table, const RecordPart& part) {
  return {part.columns, table.formats->encoding(part.format, part.fields)};
}

void encode_part(const RecordEncoding::Part& part, const Batch& batch, EncodedRows& out) {
  const Batch fields = batch.with_columns(batch.columns_at(part.columns));
  part.format.encoder->encode(part.format.accepts.insert_only() ? fields.with_kinds({}) : fields, out);
}

Millis timestamp_of(const Column& column, RowIndex row) {
  if (column.is_null(row)) return OutgoingRecord::now;
  const Millis millis = column.at<Timestamp>(row).millis;
  // Kafka has no earlier ones, and librdkafka takes 0 for the present.
  if (millis <= 0) {
    throw input_error("the timestamp of a Kafka record must be later than 1970-01-01 00:00:00 UTC");
  }
  return millis;
}

/// As in Flink, an entry with a NULL is left out.
void set_headers(OutgoingRecord& record, const Column& map, RowIndex row) {
  record.headers.clear();
  if (map.is_null(row)) return;
  const ColumnView<StringRef> names = map.child(0).view<StringRef>();
  const ColumnView<StringRef> values = map.child(1).view<StringRef>();
  const ListRef entries = map.at<ListRef>(row);
  for (RowIndex entry = entries.first; entry < entries.end(); ++entry) {
    if (names.is_null(entry) || values.is_null(entry)) continue;
    record.headers.push_back({names[entry].view(), values[entry].view()});
  }
}

}  // namespace

RecordEncoding RecordEncoding::of(const TableSpec& table, const TableOptions& options, Flavor flavor) {
  const RecordPart value = options.value_part(table.columns);
  RecordEncoding encoding{.topics = options.topics,
                          .topic_pattern = options.topic_pattern,
                          .value = encoded_part(table, value),
                          .flavor = flavor};
  check_value_changes(table, flavor, value.format, encoding.value.format.accepts);
  if (const auto part = options.key_part(table.columns)) {
    encoding.key = encoded_part(table, *part);
    check_key_changes(part->format, encoding.key->format.accepts);
  }
  return encoding;
}

Schema RecordEncoding::metadata() const {
  Schema fields{{"headers", Type::map(Type::string(), Type::bytes())}, {"timestamp", Type::timestamp_ltz(3)}};
  if (topics.size() != 1) fields.push_back({"topic", Type::string()});
  return fields;
}

RecordEncoding RecordEncoding::with_metadata(const Schema& written, int first) const {
  const auto place_of = [&](std::string_view name) -> std::optional<int> {
    const auto found = std::ranges::find(written, name, &Field::name);
    if (found == written.end()) return std::nullopt;
    return first + static_cast<int>(found - written.begin());
  };
  RecordEncoding encoding = *this;
  encoding.topic_at = place_of("topic");
  encoding.headers_at = place_of("headers");
  encoding.timestamp_at = place_of("timestamp");
  if (topics.size() != 1 && !encoding.topic_at) {
    throw input_error("a Kafka table of several topics cannot be written without each row's topic")
        .hint("add the column `topic STRING METADATA`, or name one topic");
  }
  return encoding;
}

RecordEncoder::RecordEncoder(RecordEncoding encoding) : encoding_{std::move(encoding)} {
  if (encoding_.topic_pattern) topic_pattern_.emplace(*encoding_.topic_pattern);
}

void RecordEncoder::encode(const Batch& batch, const std::function<void(const OutgoingRecord&)>& take) {
  const auto has_value = [&](RowIndex row) {
    return encoding_.flavor == Flavor::log || !is_retraction(batch.kind(row));
  };
  if (encoding_.key) encode_part(*encoding_.key, batch, keys_);
  encode_part(encoding_.value, batch.select(batch.rows().filter(has_value)), values_);

  OutgoingRecord record;
  size_t next_key = 0;
  size_t next_value = 0;
  for (const RowIndex row : batch.rows()) {
    record.topic = topic_of(batch, row);
    if (encoding_.key) record.key = keys_.message(next_key++);
    record.value = has_value(row) ? values_.message(next_value++) : std::nullopt;
    if (encoding_.timestamp_at) record.timestamp = timestamp_of(batch.column(*encoding_.timestamp_at), row);
    if (encoding_.headers_at) set_headers(record, batch.column(*encoding_.headers_at), row);
    take(record);
  }
}

std::string_view RecordEncoder::topic_of(const Batch& batch, RowIndex row) {
  if (!encoding_.topic_at) return encoding_.topics.front();
  const Column& column = batch.column(*encoding_.topic_at);
  if (column.is_null(row)) throw input_error("the `topic` of a row is NULL");
  const std::string_view topic = column.at<StringRef>(row).view();
  if (std::ranges::find(encoding_.topics, topic) == encoding_.topics.end()) {
    if (!topic_pattern_ || !topic_pattern_->matches(topic)) {
      throw input_error("a row's `topic` is {}, which is not one of the table's", quoted_excerpt(topic));
    }
    encoding_.topics.emplace_back(topic);
  }
  return topic;
}

}  // namespace weir::kafka
