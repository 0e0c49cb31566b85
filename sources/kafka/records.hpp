#pragma once

#include <span>
#include <vector>

#include "clients/kafka/partition_consumer.hpp"
#include "weir/format.hpp"

namespace weir::kafka {

/// A copy of some records of one partition, which needs no client.
struct Records {
  struct Header {
    std::string name;
    std::optional<std::string> value;
  };

  struct Envelope {
    int64_t offset;
    Millis timestamp;
    rd_kafka_timestamp_type_t timestamp_type;
    /// Into `headers`.
    ListRef headers;
  };

  /// The parts that are copied only if a query reads them.
  struct Wanted {
    bool keys = false;
    bool headers = false;
  };

  Partition partition;
  /// Holds the keys and the values.
  BufferPtr bytes;
  std::vector<Message> keys;
  std::vector<Message> values;
  std::vector<Envelope> envelopes;
  std::vector<Header> headers;

  static Records copy_of(Partition partition, std::span<const Record> records, Wanted wanted);
};

/// What can be read of a record beside its key and value.
Schema record_metadata();
/// One of `record_metadata`, for the record of each of `origins`.
Column metadata_column(const Field& field, const Records& records, std::span<const RowIndex> origins);

}  // namespace weir::kafka
