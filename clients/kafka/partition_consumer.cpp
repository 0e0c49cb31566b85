#include "clients/kafka/partition_consumer.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "core/errors.hpp"

namespace weir::kafka {

void for_each_header(const Record& record,
                     const std::function<void(std::string_view, std::optional<std::string_view>)>& take) {
  rd_kafka_headers_t* headers = nullptr;
  if (rd_kafka_message_headers(record.get(), &headers) != RD_KAFKA_RESP_ERR_NO_ERROR) return;
  const char* name = nullptr;
  const void* value = nullptr;
  size_t size = 0;
  for (size_t i = 0; rd_kafka_header_get_all(headers, i, &name, &value, &size) == RD_KAFKA_RESP_ERR_NO_ERROR;
       ++i)
    take(name, bytes_at(value, size));
}

PartitionConsumer::PartitionConsumer(const Client& client, Partition partition, int64_t offset,
                                     std::function<void()> on_arrival)
    : client_{client},
      partition_{std::move(partition)},
      on_arrival_{std::move(on_arrival)},
      topic_{client.topic(partition_.topic)},
      queue_{rd_kafka_queue_new(client.native())},
      capacity_{.records = std::stoul(client.property("queued.min.messages")),
                .bytes = std::stoul(client.property("queued.max.messages.kbytes")) * 1000},
      position_{offset} {
  const auto notify = [](rd_kafka_t*, void* self) { static_cast<PartitionConsumer*>(self)->on_arrival_(); };
  rd_kafka_queue_cb_event_enable(queue_.get(), notify, this);
  if (rd_kafka_consume_start_queue(topic_.get(), partition_.index, offset, queue_.get()) != 0) {
    throw client.failure("read from", rd_kafka_last_error());
  }
}

PartitionConsumer::~PartitionConsumer() {
  rd_kafka_queue_cb_event_enable(queue_.get(), nullptr, nullptr);
  rd_kafka_consume_stop(topic_.get(), partition_.index);
}

std::vector<Record> PartitionConsumer::take(size_t most) {
  messages_.resize(most);
  std::vector<Record> records;
  while (records.empty()) {
    const ssize_t count = rd_kafka_consume_batch_queue(queue_.get(), 0, messages_.data(), most);
    if (count <= 0) {
      resume_fetching();
      break;
    }
    std::vector<Record> messages(messages_.begin(), messages_.begin() + count);
    for (Record& message : messages) accept(std::move(message), records);
  }
  return records;
}

void PartitionConsumer::accept(Record message, std::vector<Record>& records) {
  at_end_ = message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF;
  if (at_end_) {
    position_ = message->offset;
    return;
  }
  if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) throw failure(message);
  position_ = message->offset + 1;
  ++taken_since_empty_.records;
  taken_since_empty_.bytes += message->len;
  records.push_back(std::move(message));
}

Error PartitionConsumer::failure(const Record& report) const {
  const std::string place =
      fmt::format("cannot read topic `{}`, partition {}, from Kafka at {}", partition_.topic,
                  partition_.index, client_.property("bootstrap.servers"));
  if (report->err != RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET)
    return Error{rd_kafka_message_errstr(report.get()), cause_of(report->err)}.within(place);
  return input_error("it has no offset {}, which its retention may have removed", position_)
      .within(place)
      .hint("to go on with the records that it has, set 'properties.auto.offset.reset' = 'earliest'");
}

int64_t PartitionConsumer::high_watermark() const {
  int64_t low = 0;
  int64_t high = 0;
  rd_kafka_get_watermark_offsets(client_.native(), partition_.topic.c_str(), partition_.index, &low, &high);
  return high;
}

// Once a queue has been full, librdkafka 2.0 looks at it again only after up to a second, which caps the
// throughput at one queue a second. Seeking to where we are makes it fetch at once.
void PartitionConsumer::resume_fetching() {
  const Amount taken = std::exchange(taken_since_empty_, {});
  if (taken.records >= capacity_.records || taken.bytes >= capacity_.bytes) {
    rd_kafka_seek(topic_.get(), partition_.index, position_, 0);
  }
}

void read_partition(const Client& client, const Partition& partition, int64_t end,
                    const std::function<void(const Record&)>& take) {
  std::mutex mutex;
  std::condition_variable arrival;
  bool has_arrived = false;
  PartitionConsumer consumer{client, partition, Client::earliest, [&] {
                               const std::scoped_lock lock{mutex};
                               has_arrived = true;
                               arrival.notify_one();
                             }};
  while (true) {
    const std::vector<Record> records = consumer.take(4096);
    for (const Record& record : records) take(record);
    if (consumer.position() >= end || (consumer.at_end() && consumer.high_watermark() < end)) return;
    if (!records.empty()) continue;
    std::unique_lock lock{mutex};
    if (!arrival.wait_for(lock, std::chrono::minutes{1}, [&] { return std::exchange(has_arrived, false); }))
      throw client.failure(fmt::format("read topic `{}` from", partition.topic),
                           RD_KAFKA_RESP_ERR__TIMED_OUT);
  }
}

}  // namespace weir::kafka
