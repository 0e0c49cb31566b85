#include "tests/connectors/servers.hpp"

#include <random>
#include <stdexcept>
#include <thread>

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "clients/kafka/partition_consumer.hpp"
#include "tests/support/server_control.hpp"

namespace weir::test {
namespace {

constexpr int patience_millis = 30'000;

void require(bool condition, const std::string& complaint) {
  if (!condition) throw std::runtime_error{complaint};
}

HostPort address_of(const std::string& server) { return HostPort::parse(server_address(server)).value(); }

std::string redis_options(const std::string& server) {
  const HostPort address = address_of(server);
  return fmt::format("'connector' = 'redis', 'host' = '{}', 'port' = '{}'", address.host, address.port);
}

redis::Reply call_on(redis::Connection& connection, std::initializer_list<std::string_view> words) {
  redis::Commands commands;
  commands.add(words);
  return std::move(connection.execute(commands).front());
}

std::vector<std::string> strings_in(const redis::Reply& reply) {
  std::vector<std::string> result;
  for (const redisReply* element : std::span{reply->element, reply->elements})
    result.emplace_back(redis::text_of(*element));
  return result;
}

RedisHashes hashes_on(redis::Connection& connection) {
  RedisHashes all;
  for (const std::string& name : strings_in(call_on(connection, {"KEYS", "*"}))) {
    const auto words = strings_in(call_on(connection, {"HGETALL", name}));
    for (size_t i = 0; i < words.size(); i += 2) all[name][words[i]] = words[i + 1];
  }
  return all;
}

/// The owner of each range of slots, by its first slot.
std::map<size_t, HostPort> slot_owners() {
  const redis::Reply ranges = redis_call(address_of("redis_cluster"), {"CLUSTER", "SLOTS"});
  std::map<size_t, HostPort> owners;
  for (const redisReply* range : std::span{ranges->element, ranges->elements}) {
    const redisReply& node = *range->element[2];
    owners[range->element[0]->integer] = {node.element[0]->str, static_cast<int>(node.element[1]->integer)};
  }
  return owners;
}

kafka::ClientConfig producer_config(kafka::Properties properties) {
  properties.insert({{"bootstrap.servers", KafkaTopic::broker()},
                     {"enable.idempotence", "true"},
                     {"queue.buffering.max.messages", "1000000"}});
  return {.properties = std::move(properties), .timeout = patience_millis};
}

}  // namespace

ClosedPort::ClosedPort() : socket_{socket(AF_INET, SOCK_STREAM, 0)} {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  require(bind(socket_, generic, size) == 0 && getsockname(socket_, generic, &size) == 0,
          "cannot reserve a port");
  number_ = ntohs(address.sin_port);
}

ClosedPort::~ClosedPort() { close(socket_); }

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
  return true;
}

std::optional<Error::Cause> cause_of_failure(const std::function<void()>& action) {
  try {
    action();
    return std::nullopt;
  } catch (const Error& error) {
    return error.cause();
  }
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  require(text.find(from) != std::string::npos, "the text lacks " + from);
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string schema_registry() { return server_address("schema_registry"); }

std::string KafkaTopic::broker() { return server_address("kafka"); }

KafkaTopic::KafkaTopic(const std::string& prefix, kafka::Properties producer_properties)
    : name_{fmt::format("{}-{}", prefix, std::random_device{}())},
      producer_{RD_KAFKA_PRODUCER, producer_config(std::move(producer_properties))} {
  // A producer's question creates the topic.
  producer_.offsets_at(producer_.partitions_of(name_), kafka::Client::latest);
}

void KafkaTopic::send(const std::vector<KafkaRecord>& records) const {
  for (KafkaRecord record : records) {
    rd_kafka_headers_t* headers = rd_kafka_headers_new(record.headers.size());
    for (const auto& [name, value] : record.headers) {
      rd_kafka_header_add(headers, name.c_str(), -1, value.c_str(), -1);
    }
    const auto data = [](std::optional<std::string>& text) { return text ? text->data() : nullptr; };
    const auto size = [](const std::optional<std::string>& text) { return text ? text->size() : 0; };
    const auto code = rd_kafka_producev(
        producer(), RD_KAFKA_VTYPE_TOPIC, name_.c_str(), RD_KAFKA_VTYPE_PARTITION, record.partition,
        RD_KAFKA_VTYPE_MSGFLAGS, RD_KAFKA_MSG_F_COPY, RD_KAFKA_VTYPE_VALUE, data(record.value),
        size(record.value), RD_KAFKA_VTYPE_KEY, data(record.key), size(record.key), RD_KAFKA_VTYPE_TIMESTAMP,
        record.timestamp, RD_KAFKA_VTYPE_HEADERS, headers, RD_KAFKA_VTYPE_END);
    require(code == RD_KAFKA_RESP_ERR_NO_ERROR, rd_kafka_err2str(code));
  }
  require(rd_kafka_flush(producer(), patience_millis) == RD_KAFKA_RESP_ERR_NO_ERROR,
          "the broker took too long");
}

std::vector<KafkaRecord> KafkaTopic::records() const {
  const kafka::Client client{
      RD_KAFKA_CONSUMER,
      {{{"bootstrap.servers", broker()}, {"enable.partition.eof", "true"}, {"fetch.wait.max.ms", "5"}},
       patience_millis}};
  using Text = std::optional<std::string>;
  std::vector<KafkaRecord> all;
  for (const kafka::Partition& partition : client.partitions_of(name_)) {
    kafka::read_partition(client, partition, INT64_MAX, [&](const kafka::Record& record) {
      all.push_back({Text{kafka::value_of(record)}, partition.index, Text{kafka::key_of(record)},
                     rd_kafka_message_timestamp(record.get(), nullptr)});
    });
  }
  return all;
}

std::string KafkaTopic::options(const std::string& connector) const {
  return fmt::format(
      "'connector' = '{}', 'topic' = '{}', 'properties.bootstrap.servers' = '{}', "
      "'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset'",
      connector, name_, broker());
}

redis::Reply redis_call(const HostPort& server, std::initializer_list<std::string_view> words) {
  redis::Connection connection{{}, server};
  return call_on(connection, words);
}

RedisHashes redis_hashes(const std::string& address) {
  redis::Connection connection{{}, HostPort::parse(address).value()};
  return hashes_on(connection);
}

RedisDatabase::RedisDatabase() : connection_{{}, address_of("redis")} { call({"FLUSHALL"}); }

std::string RedisDatabase::options() { return redis_options("redis"); }

redis::Reply RedisDatabase::call(std::initializer_list<std::string_view> words) {
  return call_on(connection_, words);
}

std::vector<std::string> RedisDatabase::strings(std::initializer_list<std::string_view> words) {
  return strings_in(call(words));
}

RedisHashes RedisDatabase::hashes() { return hashes_on(connection_); }

std::string RedisCluster::options() { return redis_options("redis_cluster") + ", 'redis-mode' = 'cluster'"; }

HostPort RedisCluster::owner_of(size_t slot) {
  const auto owners = slot_owners();
  return std::prev(owners.upper_bound(slot))->second;
}

RedisHashes RedisCluster::hashes() {
  RedisHashes all;
  for (const auto& [slot, owner] : slot_owners()) all.merge(redis_hashes(owner.to_string()));
  return all;
}

}  // namespace weir::test
