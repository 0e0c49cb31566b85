#include "tests/connectors/servers.hpp"

#include <cstdlib>
#include <random>
#include <stdexcept>
#include <thread>

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "clients/kafka/partition_consumer.hpp"

namespace weir::test {
namespace {

constexpr int patience_millis = 30'000;

void require(bool condition, const std::string& complaint) {
  if (!condition) throw std::runtime_error{complaint};
}

std::string address_from(const char* variable) {
  const char* address = std::getenv(variable);
  require(address != nullptr, fmt::format("{} is not set: run this under tests/servers/run", variable));
  return address;
}

redis::Server redis_server() {
  const std::string address = address_from("WEIR_TEST_REDIS");
  const size_t colon = address.find(':');
  return {.host = address.substr(0, colon), .port = std::stoi(address.substr(colon + 1))};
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

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  require(text.find(from) != std::string::npos, "the text lacks " + from);
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string schema_registry() { return address_from("WEIR_TEST_SCHEMA_REGISTRY"); }

std::string KafkaTopic::broker() { return address_from("WEIR_TEST_KAFKA"); }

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
  const auto copy = [](const void* data, size_t size) -> std::optional<std::string> {
    if (data == nullptr) return std::nullopt;
    return std::string{static_cast<const char*>(data), size};
  };
  std::vector<KafkaRecord> all;
  for (const kafka::Partition& partition : client.partitions_of(name_)) {
    kafka::PartitionConsumer consumer{client, partition, kafka::Client::earliest, [] {}};
    while (!consumer.at_end()) {
      const std::vector<kafka::Record> taken = consumer.take(4096);
      for (const kafka::Record& record : taken) {
        all.push_back({copy(record->payload, record->len), partition.index,
                       copy(record->key, record->key_len),
                       rd_kafka_message_timestamp(record.get(), nullptr)});
      }
      if (taken.empty()) std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
  }
  return all;
}

std::string KafkaTopic::options(const std::string& connector) const {
  return fmt::format(
      "'connector' = '{}', 'topic' = '{}', 'properties.bootstrap.servers' = '{}', "
      "'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset'",
      connector, name_, broker());
}

RedisDatabase::RedisDatabase() : server_{redis_server()}, connection_{server_} { call({"FLUSHALL"}); }

std::string RedisDatabase::options() const {
  return fmt::format("'connector' = 'redis', 'host' = '{}', 'port' = '{}'", server_.host, server_.port);
}

redis::Reply RedisDatabase::call(std::initializer_list<std::string_view> words) {
  redis::Commands commands;
  commands.add(words);
  return std::move(connection_.execute(commands).front());
}

std::vector<std::string> RedisDatabase::strings(std::initializer_list<std::string_view> words) {
  const redis::Reply reply = call(words);
  std::vector<std::string> result;
  for (const redisReply* element : std::span{reply->element, reply->elements}) {
    result.emplace_back(element->str, element->len);
  }
  return result;
}

RedisDatabase::Hashes RedisDatabase::hashes() {
  Hashes all;
  for (const std::string& name : strings({"KEYS", "*"})) {
    const auto words = strings({"HGETALL", name});
    for (size_t i = 0; i < words.size(); i += 2) all[name][words[i]] = words[i + 1];
  }
  return all;
}

}  // namespace weir::test
