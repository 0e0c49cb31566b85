#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "clients/kafka/client.hpp"

namespace weir::kafka {

/// It must not outlive its client.
using Record = Handle<rd_kafka_message_t, rd_kafka_message_destroy>;

/// Nothing stands for null, which is not the same as empty.
inline std::optional<std::string_view> bytes_at(const void* data, size_t size) {
  if (data == nullptr) return std::nullopt;
  return std::string_view{static_cast<const char*>(data), size};
}
inline std::optional<std::string_view> key_of(const Record& record) {
  return bytes_at(record->key, record->key_len);
}
inline std::optional<std::string_view> value_of(const Record& record) {
  return bytes_at(record->payload, record->len);
}
void for_each_header(
    const Record& record,
    const std::function<void(std::string_view name, std::optional<std::string_view> value)>& take);

/// Reads one partition, with no consumer group. librdkafka fetches ahead on its own threads, into a queue of
/// limited size. The client needs `enable.partition.eof`, and must outlive this.
class PartitionConsumer {
public:
  /// `on_arrival` is called, on any thread, when there is something to take after `take` gave nothing.
  PartitionConsumer(const Client& client, Partition partition, int64_t offset,
                    std::function<void()> on_arrival);
  PartitionConsumer(const PartitionConsumer&) = delete;
  PartitionConsumer& operator=(const PartitionConsumer&) = delete;
  PartitionConsumer(PartitionConsumer&&) = delete;
  PartitionConsumer& operator=(PartitionConsumer&&) = delete;
  ~PartitionConsumer();

  /// Never waits.
  std::vector<Record> take(size_t most);
  /// The offset after all that was taken, and after any transaction markers known to follow it.
  int64_t position() const { return position_; }
  /// Whether the broker had nothing past `position`.
  bool at_end() const { return at_end_; }
  /// Where the partition ended at the last fetch, counting records that an open transaction holds back.
  int64_t high_watermark() const;

private:
  struct Amount {
    size_t records = 0;
    size_t bytes = 0;
  };

  void accept(Record message, std::vector<Record>& records);
  Error failure(const Record& report) const;
  void resume_fetching();

  const Client& client_;
  Partition partition_;
  std::function<void()> on_arrival_;
  Topic topic_;
  Queue queue_;
  Amount capacity_;
  Amount taken_since_empty_;
  int64_t position_;
  bool at_end_ = false;
  std::vector<rd_kafka_message_t*> messages_;
};

/// Gives `take` a partition's records from its start until it has passed `end`, for which it waits out open
/// transactions. If the partition is shorter, it gives those that are there.
void read_partition(const Client& client, const Partition& partition, int64_t end,
                    const std::function<void(const Record&)>& take);

}  // namespace weir::kafka
