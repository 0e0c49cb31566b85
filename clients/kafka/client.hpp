#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <librdkafka/rdkafka.h>

#include "clients/handle.hpp"
#include "clients/kafka/java_properties.hpp"
#include "weir/error.hpp"
#include "weir/values.hpp"

namespace weir::kafka {

struct Partition {
  std::string topic;
  int32_t index = 0;

  friend auto operator<=>(const Partition&, const Partition&) = default;
};

using Offsets = std::map<Partition, int64_t>;
using Topic = Handle<rd_kafka_topic_t, rd_kafka_topic_destroy>;
using Queue = Handle<rd_kafka_queue_t, rd_kafka_queue_destroy>;
using PartitionList = Handle<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy>;

PartitionList list_of(const Offsets& offsets);
/// A missing right does not come by waiting.
Error::Cause cause_of(rd_kafka_resp_err_t code);

struct ClientConfig {
  /// As librdkafka spells them.
  Properties properties;
  /// For each question put to the cluster.
  Millis timeout = 5000;
  /// Hears, on any thread, of trouble that librdkafka tries to get over by itself.
  std::function<void(std::string)> on_trouble;
};

/// Throws if librdkafka does not know a property or does not take its value. Connects to nothing.
void check_properties(const Properties& properties);

/// A connection to a cluster. Its questions block, and fail with an `Error` that names the brokers.
class Client {
public:
  /// Moments for `offsets_at`, beside the timestamps.
  static constexpr Millis earliest = RD_KAFKA_OFFSET_BEGINNING;
  static constexpr Millis latest = RD_KAFKA_OFFSET_END;

  Client(rd_kafka_type_t type, const ClientConfig& config);

  rd_kafka_t* native() const { return handle_.get(); }
  /// The value in force, be it the default.
  std::string property(const char* name) const;
  Topic topic(const std::string& name) const;

  /// Without Kafka's internal ones.
  std::vector<std::string> topic_names() const;
  std::vector<Partition> partitions_of(const std::string& name) const;
  /// The first offset at or after `moment`. A partition with no such record is left out.
  Offsets offsets_at(const std::vector<Partition>& partitions, Millis moment) const;
  /// Those of the client's group. A partition that has none is left out.
  Offsets committed(const std::vector<Partition>& partitions) const;
  void commit(const Offsets& offsets) const;

  /// The error for `code`, with the last trouble that librdkafka reported.
  Error failure(std::string_view action, rd_kafka_resp_err_t code) const;

private:
  class Log;
  using Metadata = Handle<const rd_kafka_metadata_t, rd_kafka_metadata_destroy>;
  static void destroy(rd_kafka_t* handle);

  /// Of every topic, if `topic` is null.
  Metadata metadata(rd_kafka_topic_t* topic) const;
  /// Repeats `request`, which is given the time left, while it fails in a way that an election explains.
  rd_kafka_resp_err_t persist(const std::function<rd_kafka_resp_err_t(int millis)>& request) const;

  Millis timeout_;
  std::shared_ptr<Log> log_;
  Handle<rd_kafka_t, destroy> handle_;
};

}  // namespace weir::kafka
