#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clients/kafka/client.hpp"

namespace weir::kafka {

/// Views of what to send. Nothing stands for a null key or value, which is not the same as an empty one.
struct OutgoingRecord {
  struct Header {
    std::string_view name;
    std::string_view value;
  };

  static constexpr Millis now = 0;

  std::string_view topic;
  std::optional<std::string_view> key;
  std::optional<std::string_view> value;
  Millis timestamp = now;
  std::vector<Header> headers;
};

/// Sends records, which librdkafka batches and retries on its own threads. Once one has failed for good, a
/// later call throws.
class Producer {
public:
  /// With a `lane`, a topic's records all go to that partition, modulo their number. Otherwise they go by
  /// their keys, as Java's client sends them. `on_failure` is called on any thread, and asks for `check`.
  Producer(ClientConfig config, std::optional<int> lane, std::function<void()> on_failure);
  Producer(const Producer&) = delete;
  Producer& operator=(const Producer&) = delete;
  Producer(Producer&&) = delete;
  Producer& operator=(Producer&&) = delete;
  ~Producer();

  /// Throws soon if the topic cannot be had, where a record would wait for minutes.
  void open(std::string_view topic) { route_to(topic); }
  /// Waits while the queue is full.
  void send(const OutgoingRecord& record);
  /// Returns once the brokers have all that was sent.
  void flush();
  void check() { await_failure(0); }

  /// Fences earlier producers with the same `transactional.id`, and ends what they left open.
  void init_transactions();
  void begin_transaction();
  /// Makes visible, all at once, what was sent since `begin_transaction` and these offsets of `group`.
  void commit_transaction(const std::string& group, const Offsets& offsets);

private:
  struct Route {
    Topic topic;
    int32_t partition;
  };

  const Route& route_to(std::string_view topic);
  void await_failure(int millis);
  Error failure(std::string_view topic, rd_kafka_resp_err_t code) const;
  void require(rd_kafka_error_t* outcome, std::string_view action) const;

  std::function<void()> on_failure_;
  std::optional<int> lane_;
  Client client_;
  Queue failures_;
  std::map<std::string, Route, std::less<>> routes_;
};

}  // namespace weir::kafka
