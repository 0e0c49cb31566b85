#include "sources/kafka/records.hpp"

#include <cstring>

#include "weir/column_builder.hpp"

namespace weir::kafka {
namespace {

/// Copies a key or a value to `cursor`, and moves that on.
Message copy_payload(const void* data, size_t size, char*& cursor) {
  if (data == nullptr) return std::nullopt;
  std::memcpy(cursor, data, size);
  cursor += size;
  return std::string_view{cursor - size, size};
}

ListRef copy_headers(const Record& record, std::vector<Records::Header>& out) {
  ListRef list{.first = static_cast<RowIndex>(out.size())};
  for_each_header(record, [&](std::string_view name, std::optional<std::string_view> value) {
    out.push_back({std::string{name}, std::optional<std::string>{value}});
    ++list.size;
  });
  return list;
}

/// Of headers that share a name, the last counts.
void set_headers(ColumnBuilder& map, RowIndex row, std::span<const Records::Header> headers) {
  std::map<std::string_view, const Records::Header*> by_name;
  for (const Records::Header& header : headers) by_name[header.name] = &header;
  RowIndex entry = map.set_list(row, static_cast<RowIndex>(by_name.size())).first;
  for (const auto& [name, header] : by_name) {
    map.child(0).set_text(entry, name);
    if (header->value) {
      map.child(1).set_text(entry, *header->value);
    } else {
      map.child(1).set_null(entry);
    }
    ++entry;
  }
}

std::string_view name_of(rd_kafka_timestamp_type_t type) {
  switch (type) {
    case RD_KAFKA_TIMESTAMP_CREATE_TIME: return "CreateTime";
    case RD_KAFKA_TIMESTAMP_LOG_APPEND_TIME: return "LogAppendTime";
    default: return "NoTimestampType";
  }
}

}  // namespace

Records Records::copy_of(Partition partition, std::span<const Record> records, Wanted wanted) {
  size_t size = 0;
  for (const Record& record : records) size += record->len + (wanted.keys ? record->key_len : 0);
  const auto buffer = std::make_shared<Buffer>(size);
  char* cursor = buffer->data();

  Records copy{.partition = std::move(partition), .bytes = buffer};
  copy.values.reserve(records.size());
  copy.envelopes.reserve(records.size());
  for (const Record& record : records) {
    copy.values.push_back(copy_payload(record->payload, record->len, cursor));
    if (wanted.keys) copy.keys.push_back(copy_payload(record->key, record->key_len, cursor));
    Envelope& envelope = copy.envelopes.emplace_back(record->offset);
    envelope.timestamp = rd_kafka_message_timestamp(record.get(), &envelope.timestamp_type);
    if (wanted.headers) envelope.headers = copy_headers(record, copy.headers);
  }
  return copy;
}

Schema record_metadata() {
  return {{"topic", Type::string().not_null()},
          {"partition", Type::integer().not_null()},
          {"headers", Type::map(Type::string(), Type::bytes()).not_null()},
          {"leader-epoch", Type::integer()},
          {"offset", Type::bigint().not_null()},
          {"timestamp", Type::timestamp_ltz(3).not_null()},
          {"timestamp-type", Type::string().not_null()}};
}

Column metadata_column(const Field& field, const Records& records, std::span<const RowIndex> origins) {
  using Envelope = Records::Envelope;
  const auto each = [&](auto set) {
    ColumnBuilder out{field.type, static_cast<RowIndex>(origins.size())};
    for (RowIndex row = 0; row < origins.size(); ++row) set(out, row, records.envelopes[origins[row]]);
    return std::move(out).finish();
  };
  if (field.name == "topic") return constant_text(field.type, records.partition.topic);
  if (field.name == "partition") return constant<int64_t>(field.type, records.partition.index);
  if (field.name == "offset") {
    return each([](ColumnBuilder& out, RowIndex row, const Envelope& record) {
      out.set<int64_t>(row, record.offset);
    });
  }
  if (field.name == "timestamp") {
    return each([](ColumnBuilder& out, RowIndex row, const Envelope& record) {
      out.set<Timestamp>(row, {record.timestamp});
    });
  }
  if (field.name == "timestamp-type") {
    return each([](ColumnBuilder& out, RowIndex row, const Envelope& record) {
      out.set_text(row, name_of(record.timestamp_type));
    });
  }
  if (field.name == "headers") {
    return each([&](ColumnBuilder& out, RowIndex row, const Envelope& record) {
      set_headers(out, row, std::span{records.headers}.subspan(record.headers.first, record.headers.size));
    });
  }
  // librdkafka 2.0 does not tell the leader's epoch.
  return Column::null(field.type);
}

}  // namespace weir::kafka
