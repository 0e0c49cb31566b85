#include "sinks/kafka/undo.hpp"

#include <algorithm>

#include "clients/kafka/partition_consumer.hpp"
#include "sinks/kafka/epoch.hpp"
#include "sinks/kafka/stored_bytes.hpp"

namespace weir::kafka {
namespace {

Client consumer_of(const SinkOptions& options, const char* isolation) {
  ClientConfig config = options.client_config();
  config.properties["isolation.level"] = isolation;
  config.properties["enable.partition.eof"] = "true";
  config.properties["auto.offset.reset"] = "earliest";
  config.properties["fetch.wait.max.ms"] = "10";
  return Client{RD_KAFKA_CONSUMER, config};
}

OutgoingRecord copy_of(std::string_view topic, const Record& record) {
  OutgoingRecord copy{
      .topic = topic,
      .key = key_of(record),
      .value = value_of(record),
      .timestamp = std::max(rd_kafka_message_timestamp(record.get(), nullptr), OutgoingRecord::now)};
  for_each_header(record, [&](std::string_view name, std::optional<std::string_view> value) {
    if (value) copy.headers.push_back({name, *value});
  });
  return copy;
}

/// A partition that was added later had nothing.
int64_t end_of(const Offsets& ends, const Partition& partition) {
  const auto found = ends.find(partition);
  return found == ends.end() ? 0 : found->second;
}

}  // namespace

// Someone else's open transaction must not make the topic seem to end sooner.
UndoRecorder::UndoRecorder(const SinkOptions& options, const RecordEncoding& encoding)
    : encoder_{encoding}, client_{consumer_of(options, "read_uncommitted")} {}

// For each topic: its name, a count of partitions, the index and end of each, and its keys as one text.
std::string UndoRecorder::record_of(const Batch& changes) {
  std::map<std::string, std::string> keys_by_topic;
  encoder_.encode(changes, [&](const OutgoingRecord& record) {
    if (record.key) append_text(keys_by_topic[std::string{record.topic}], record.key);
  });
  std::string out;
  for (const auto& [topic, keys] : keys_by_topic) {
    const Offsets& ends = ends_of(topic);
    append_text(out, topic);
    out += bytes_of(static_cast<StoredSize>(ends.size()));
    for (const auto& [partition, end] : ends) out.append(bytes_of(partition.index)).append(bytes_of(end));
    append_text(out, keys);
  }
  return out;
}

const Offsets& UndoRecorder::ends_of(std::string_view topic) {
  if (const auto known = ends_.find(topic); known != ends_.end()) return known->second;
  const std::string name{topic};
  return ends_[name] = client_.offsets_at(client_.partitions_of(name), Client::latest);
}

void Undoer::add(std::string_view record) {
  while (!record.empty()) {
    const std::string name{take_text(record).value()};
    Offsets ends;
    for (auto left = take_number<StoredSize>(record); left > 0; --left) {
      const Partition partition{name, take_number<int32_t>(record)};
      ends[partition] = take_number<int64_t>(record);
    }
    LoggedTopic& topic = topics_[name];
    if (topic.ends.empty() || topic.ends.back() != ends) topic.ends.push_back(std::move(ends));
    for (std::string_view keys = take_text(record).value(); !keys.empty();)
      topic.keys[std::string{take_text(keys).value()}].logged_at = topic.ends.size() - 1;
  }
}

void Undoer::put_back(const SinkOptions& options, const TaskContext& context) {
  if (topics_.empty()) return;
  const Client client = consumer_of(options, "read_committed");
  Producer producer{options.producer_config(context), std::nullopt, [] {}};
  const auto send = [&](const OutgoingRecord& record) { producer.send(record); };
  for (auto& [name, topic] : topics_) {
    for (const Partition& partition : client.partitions_of(name)) find_priors(client, partition, topic);
    for (const auto& [key, prior] : topic.keys) {
      if (prior.record.empty()) send({.topic = name, .key = key});
      for_each_record(prior.record, send);
    }
  }
  producer.flush();
}

// A key is in several partitions if their number has changed. Then its time tells which record is the last.
void Undoer::find_priors(const Client& client, const Partition& partition, LoggedTopic& topic) {
  std::vector<int64_t> ends(topic.ends.size());
  std::ranges::transform(topic.ends, ends.begin(),
                         [&](const Offsets& all) { return end_of(all, partition); });
  std::string key;
  read_partition(client, partition, std::ranges::max(ends), [&](const Record& record) {
    const auto found =
        record->key == nullptr ? topic.keys.end() : topic.keys.find(key.assign(*key_of(record)));
    if (found == topic.keys.end() || record->offset >= ends[found->second.logged_at]) return;
    Prior& prior = found->second;
    const OutgoingRecord copy = copy_of(partition.topic, record);
    if (prior.partition != partition.index && copy.timestamp < prior.timestamp) return;
    prior = {.logged_at = prior.logged_at, .partition = partition.index, .timestamp = copy.timestamp};
    append_record(prior.record, copy);
  });
}

}  // namespace weir::kafka
