#include "clients/kafka/client.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>
#include <span>
#include <thread>

#include <syslog.h>

#include "core/ascii.hpp"
#include "core/errors.hpp"

namespace weir::kafka {
namespace {

using Configuration = Handle<rd_kafka_conf_t, rd_kafka_conf_destroy>;
using Text = std::array<char, 1024>;
using SteadyClock = std::chrono::steady_clock;
using std::chrono::milliseconds;

/// The names of the properties that have a default.
std::vector<std::string> property_names() {
  const Configuration defaults{rd_kafka_conf_new()};
  size_t size = 0;
  const char** names_and_values = rd_kafka_conf_dump(defaults.get(), &size);
  std::vector<std::string> names{"auto.offset.reset", "bootstrap.servers", "group.id"};
  for (size_t i = 0; i < size; i += 2) names.emplace_back(names_and_values[i]);
  rd_kafka_conf_dump_free(names_and_values, size);
  return names;
}

Configuration configure(const Properties& properties) {
  Configuration configuration{rd_kafka_conf_new()};
  for (const auto& [name, value] : properties) {
    Text why{};
    const auto result =
        rd_kafka_conf_set(configuration.get(), name.c_str(), value.c_str(), why.data(), why.size());
    if (result == RD_KAFKA_CONF_UNKNOWN) {
      throw input_error("unknown Kafka property `{}`", name).hint(did_you_mean(name, property_names()));
    }
    if (result != RD_KAFKA_CONF_OK)
      throw input_error("Kafka property `{}`: {}", name, ascii::trim(why.data()));
  }
  return configuration;
}

/// A request about several partitions succeeds as a whole if it does for any.
rd_kafka_resp_err_t first_error(const rd_kafka_topic_partition_list_t& list) {
  for (const auto& entry : std::span(list.elems, list.cnt)) {
    if (entry.err != RD_KAFKA_RESP_ERR_NO_ERROR) return entry.err;
  }
  return RD_KAFKA_RESP_ERR_NO_ERROR;
}

/// Lets `request` fill in an offset for each partition, which starts as `initial`.
rd_kafka_resp_err_t look_up(const std::vector<Partition>& partitions, int64_t initial, Offsets& found,
                            const auto& request) {
  if (partitions.empty()) return RD_KAFKA_RESP_ERR_NO_ERROR;
  Offsets asked;
  for (const Partition& partition : partitions) asked[partition] = initial;
  const PartitionList list = list_of(asked);
  if (const rd_kafka_resp_err_t code = request(list.get())) return code;
  if (const rd_kafka_resp_err_t code = first_error(*list)) return code;
  for (const auto& entry : std::span(list->elems, list->cnt)) {
    if (entry.offset >= 0) found[{entry.topic, entry.partition}] = entry.offset;
  }
  return RD_KAFKA_RESP_ERR_NO_ERROR;
}

bool is_election(rd_kafka_resp_err_t code) {
  constexpr std::array codes = {
      RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE,      RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION,
      RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART,     RD_KAFKA_RESP_ERR_REPLICA_NOT_AVAILABLE,
      RD_KAFKA_RESP_ERR_OFFSET_NOT_AVAILABLE,      RD_KAFKA_RESP_ERR_NOT_COORDINATOR,
      RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE, RD_KAFKA_RESP_ERR_COORDINATOR_LOAD_IN_PROGRESS};
  return std::ranges::count(codes, code) > 0;
}

}  // namespace

/// Keeps librdkafka's log off standard error. A retry loop repeats itself, so each kind of trouble is passed
/// on once a minute at most.
class Client::Log {
public:
  explicit Log(std::function<void(std::string)> on_trouble) : on_trouble_{std::move(on_trouble)} {}

  static void receive(const rd_kafka_t* client, int level, const char* kind, const char* text) {
    const std::string_view facility = kind;
    // "ERROR" repeats the "FAIL" before it, and "CONFWARN" is about properties that this client ignores.
    if (level > LOG_WARNING || facility == "ERROR" || facility == "CONFWARN") return;
    static_cast<Log*>(rd_kafka_opaque(client))->add(kind, text);
  }

  std::string last() const {
    const std::scoped_lock lock{mutex_};
    return last_;
  }

private:
  void add(const std::string& kind, const std::string& text) {
    const std::scoped_lock lock{mutex_};
    last_ = text;
    if (const auto now = SteadyClock::now(); on_trouble_ && now >= quiet_until_[kind]) {
      quiet_until_[kind] = now + std::chrono::minutes{1};
      on_trouble_("Kafka: " + text);
    }
  }

  std::function<void(std::string)> on_trouble_;
  mutable std::mutex mutex_;
  std::string last_;
  std::map<std::string, SteadyClock::time_point> quiet_until_;
};

PartitionList list_of(const Offsets& offsets) {
  PartitionList list{rd_kafka_topic_partition_list_new(static_cast<int>(offsets.size()))};
  for (const auto& [partition, offset] : offsets) {
    rd_kafka_topic_partition_list_add(list.get(), partition.topic.c_str(), partition.index)->offset = offset;
  }
  return list;
}

Error::Cause cause_of(rd_kafka_resp_err_t code) {
  const bool is_denied = code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
                         code == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED ||
                         code == RD_KAFKA_RESP_ERR_TRANSACTIONAL_ID_AUTHORIZATION_FAILED;
  return is_denied ? Error::Cause::input : Error::Cause::environment;
}

void check_properties(const Properties& properties) { configure(properties); }

Client::Client(rd_kafka_type_t type, const ClientConfig& config)
    : timeout_{config.timeout}, log_{std::make_shared<Log>(config.on_trouble)} {
  Properties properties = config.properties;
  properties["log.thread.name"] = "false";
  Configuration configuration = configure(properties);
  rd_kafka_conf_set_opaque(configuration.get(), log_.get());
  rd_kafka_conf_set_log_cb(configuration.get(), Log::receive);
  Text why{};
  handle_.reset(rd_kafka_new(type, configuration.get(), why.data(), why.size()));
  if (!handle_) throw input_error("cannot set up a Kafka client: {}", why.data());
  std::ignore = configuration.release();  // The client has taken it over.
}

// No group was joined, and waiting to leave one would hang on a cluster that is down.
void Client::destroy(rd_kafka_t* handle) {
  rd_kafka_destroy_flags(handle, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
}

std::string Client::property(const char* name) const {
  Text value{};
  size_t size = value.size();
  rd_kafka_conf_get(rd_kafka_conf(native()), name, value.data(), &size);
  return value.data();
}

Topic Client::topic(const std::string& name) const {
  Topic topic{rd_kafka_topic_new(native(), name.c_str(), nullptr)};
  if (!topic) throw input_error("{} cannot be the name of a Kafka topic", quoted_excerpt(name));
  return topic;
}

Client::Metadata Client::metadata(rd_kafka_topic_t* topic) const {
  const rd_kafka_metadata_t* answer = nullptr;
  const auto code =
      rd_kafka_metadata(native(), topic == nullptr ? 1 : 0, topic, &answer, static_cast<int>(timeout_));
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) throw failure("reach", code);
  return Metadata{answer};
}

std::vector<std::string> Client::topic_names() const {
  const Metadata cluster = metadata(nullptr);
  std::vector<std::string> names;
  for (const auto& topic : std::span(cluster->topics, cluster->topic_cnt)) {
    const std::string_view name = topic.topic;
    if (name != "__consumer_offsets" && name != "__transaction_state") names.emplace_back(name);
  }
  return names;
}

std::vector<Partition> Client::partitions_of(const std::string& name) const {
  const bool creates_topics = property("allow.auto.create.topics") == "true";
  std::vector<Partition> partitions;
  const auto code = persist([&](int) {
    const Metadata answer = metadata(topic(name).get());
    const rd_kafka_metadata_topic_t& found = *answer->topics;
    if (found.err == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART && !creates_topics) {
      throw input_error("Kafka at {} has no topic `{}`", property("bootstrap.servers"), name)
          .hint(did_you_mean(name, topic_names()));
    }
    partitions.clear();
    for (int index = 0; index < found.partition_cnt; ++index) partitions.push_back({name, index});
    return found.err;
  });
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) throw failure(fmt::format("open topic `{}` of", name), code);
  return partitions;
}

Offsets Client::offsets_at(const std::vector<Partition>& partitions, Millis moment) const {
  Offsets found;
  const auto code = persist([&](int millis) {
    return look_up(partitions, moment, found,
                   [&](auto* list) { return rd_kafka_offsets_for_times(native(), list, millis); });
  });
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) throw failure("get offsets from", code);
  return found;
}

Offsets Client::committed(const std::vector<Partition>& partitions) const {
  Offsets found;
  const auto code = persist([&](int millis) {
    return look_up(partitions, RD_KAFKA_OFFSET_INVALID, found,
                   [&](auto* list) { return rd_kafka_committed(native(), list, millis); });
  });
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) throw failure("get the group's offsets from", code);
  return found;
}

void Client::commit(const Offsets& offsets) const {
  const auto code = persist([&](int millis) {
    const Queue replies{rd_kafka_queue_new(native())};
    if (const auto refusal =
            rd_kafka_commit_queue(native(), list_of(offsets).get(), replies.get(), nullptr, nullptr)) {
      return refusal;
    }
    const Handle<rd_kafka_event_t, rd_kafka_event_destroy> reply{rd_kafka_queue_poll(replies.get(), millis)};
    if (!reply) return RD_KAFKA_RESP_ERR__TIMED_OUT;
    if (const auto refusal = rd_kafka_event_error(reply.get())) return refusal;
    return first_error(*rd_kafka_event_topic_partition_list(reply.get()));
  });
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) throw failure("commit offsets to", code);
}

rd_kafka_resp_err_t Client::persist(const std::function<rd_kafka_resp_err_t(int)>& request) const {
  constexpr milliseconds pause{50};
  const auto deadline = SteadyClock::now() + milliseconds{timeout_};
  while (true) {
    const auto left =
        std::max(pause, std::chrono::duration_cast<milliseconds>(deadline - SteadyClock::now()));
    const rd_kafka_resp_err_t code = request(static_cast<int>(left.count()));
    if (!is_election(code) || left == pause) return code;
    std::this_thread::sleep_for(pause);
  }
}

Error Client::failure(std::string_view action, rd_kafka_resp_err_t code) const {
  const std::string trouble = log_->last();
  return Error{fmt::format("cannot {} Kafka at {}: {}{}", action, property("bootstrap.servers"),
                           rd_kafka_err2str(code), trouble.empty() ? "" : "; " + trouble),
               cause_of(code)};
}

}  // namespace weir::kafka
