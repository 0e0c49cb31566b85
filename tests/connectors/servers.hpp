#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clients/kafka/client.hpp"
#include "clients/redis/connection.hpp"

/// The tests' own access to the servers that tests/servers/run has started.
namespace weir::test {

/// A loopback port that is held, so that nothing can listen on it.
class ClosedPort {
public:
  ClosedPort();
  ClosedPort(const ClosedPort&) = delete;
  ClosedPort& operator=(const ClosedPort&) = delete;
  ClosedPort(ClosedPort&&) = delete;
  ClosedPort& operator=(ClosedPort&&) = delete;
  ~ClosedPort();

  int number() const { return number_; }
  std::string address() const { return "127.0.0.1:" + std::to_string(number_); }

private:
  int socket_;
  int number_ = 0;
};

/// Whether `condition` comes to hold within a minute.
bool eventually(const std::function<bool()>& condition);

/// Of the error that `action` throws, if any.
std::optional<Error::Cause> cause_of_failure(const std::function<void()>& action);

/// `text` with `to` for each `from`, of which it must have some: for pointing a script at a test's server.
std::string replaced(std::string text, const std::string& from, const std::string& to);

/// The address of a stand-in, which takes the user `weir` with the password `weir`, or the token `weir`.
std::string schema_registry();

struct KafkaRecord {
  std::optional<std::string> value;
  int partition = 0;
  std::optional<std::string> key;
  /// 0: now.
  Millis timestamp = 0;
  std::vector<std::pair<std::string, std::string>> headers;
};

/// A new topic of four partitions.
class KafkaTopic {
public:
  explicit KafkaTopic(const std::string& prefix = "topic", kafka::Properties producer_properties = {});

  static std::string broker();
  const std::string& name() const { return name_; }
  rd_kafka_t* producer() const { return producer_.native(); }

  /// Returns once the broker has the records.
  void send(const std::vector<KafkaRecord>& records) const;
  /// The committed records, partition by partition, without their headers.
  std::vector<KafkaRecord> records() const;
  /// The options that name it, for a table that is read from its start to its present end.
  std::string options(const std::string& connector = "kafka") const;

private:
  std::string name_;
  kafka::Client producer_;
};

/// The fields of each hash, by its name.
using RedisHashes = std::map<std::string, std::map<std::string, std::string>>;

redis::Reply redis_call(const HostPort& server, std::initializer_list<std::string_view> words);
RedisHashes redis_hashes(const std::string& address);

/// The server's first database, emptied.
class RedisDatabase {
public:
  using Hashes = RedisHashes;

  RedisDatabase();

  /// The options of a table that writes to it.
  static std::string options();
  redis::Reply call(std::initializer_list<std::string_view> words);
  /// Of a command whose reply is a list.
  std::vector<std::string> strings(std::initializer_list<std::string_view> words);
  Hashes hashes();

private:
  redis::Connection connection_;
};

/// Tests share it, and keep apart by the prefixes of their keys.
struct RedisCluster {
  static std::string options();
  static HostPort owner_of(size_t slot);
  /// Of all masters.
  static RedisHashes hashes();
};

}  // namespace weir::test
