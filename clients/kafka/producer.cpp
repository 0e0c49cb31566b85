#include "clients/kafka/producer.hpp"

#include <array>

#include "core/errors.hpp"

namespace weir::kafka {
namespace {

/// The Java client's `max.block.ms`.
constexpr int transaction_patience_millis = 60'000;

/// As in Java, a producer is idempotent unless one of its properties rules that out.
bool allows_idempotence(const Properties& properties) {
  const auto value_of = [&](const char* name, const char* otherwise) {
    const auto found = properties.find(name);
    return found == properties.end() ? otherwise : found->second;
  };
  const std::string acks = value_of("acks", "all");
  return (acks == "all" || acks == "-1") && value_of("retries", "1") != "0" &&
         std::stoll(value_of("max.in.flight.requests.per.connection", "5")) <= 5;
}

ClientConfig for_producing(ClientConfig config) {
  Properties& properties = config.properties;
  properties["enabled_events"] = std::to_string(RD_KAFKA_EVENT_DR);
  properties["delivery.report.only.error"] = "true";
  properties.insert({{"enable.idempotence", allows_idempotence(properties) ? "true" : "false"},
                     {"partitioner", "murmur2_random"},
                     {"allow.auto.create.topics", "true"},
                     {"message.max.bytes", "1048576"},
                     {"queue.buffering.max.kbytes", "32768"}});
  // Without idempotence, a batch that is sent again would arrive after later ones, and undo their updates.
  if (properties["enable.idempotence"] == "false")
    properties.insert({"max.in.flight.requests.per.connection", "1"});
  // In a transaction it is the transaction's timeout, which it must not exceed.
  if (!properties.contains("transactional.id")) properties.insert({"delivery.timeout.ms", "120000"});
  return config;
}

Handle<rd_kafka_headers_t, rd_kafka_headers_destroy> headers_of(const OutgoingRecord& record) {
  if (record.headers.empty()) return nullptr;
  Handle<rd_kafka_headers_t, rd_kafka_headers_destroy> headers{rd_kafka_headers_new(record.headers.size())};
  for (const auto& [name, value] : record.headers) {
    rd_kafka_header_add(headers.get(), name.data(), std::ssize(name), value.data(), std::ssize(value));
  }
  return headers;
}

}  // namespace

Producer::Producer(ClientConfig config, std::optional<int> lane, std::function<void()> on_failure)
    : on_failure_{std::move(on_failure)},
      lane_{lane},
      client_{RD_KAFKA_PRODUCER, for_producing(std::move(config))},
      failures_{rd_kafka_queue_get_main(client_.native())} {
  const auto notify = [](rd_kafka_t*, void* self) { static_cast<Producer*>(self)->on_failure_(); };
  rd_kafka_queue_cb_event_enable(failures_.get(), notify, this);
}

Producer::~Producer() { rd_kafka_queue_cb_event_enable(failures_.get(), nullptr, nullptr); }

const Producer::Route& Producer::route_to(std::string_view topic) {
  if (const auto known = routes_.find(topic); known != routes_.end()) return known->second;
  const std::string name{topic};
  Route route{client_.topic(name), RD_KAFKA_PARTITION_UA};
  const std::vector<Partition> partitions = client_.partitions_of(name);
  if (lane_ && !partitions.empty()) route.partition = partitions[*lane_ % partitions.size()].index;
  return routes_.emplace(name, std::move(route)).first->second;
}

void Producer::send(const OutgoingRecord& record) {
  const Route& route = route_to(record.topic);
  const std::string_view key = record.key.value_or(std::string_view{});
  const std::string_view value = record.value.value_or(std::string_view{});
  auto headers = headers_of(record);
  while (const rd_kafka_resp_err_t code = rd_kafka_producev(
             client_.native(), RD_KAFKA_VTYPE_RKT, route.topic.get(), RD_KAFKA_VTYPE_PARTITION,
             route.partition, RD_KAFKA_VTYPE_MSGFLAGS, RD_KAFKA_MSG_F_COPY, RD_KAFKA_VTYPE_KEY, key.data(),
             key.size(), RD_KAFKA_VTYPE_VALUE, value.data(), value.size(), RD_KAFKA_VTYPE_TIMESTAMP,
             record.timestamp, RD_KAFKA_VTYPE_HEADERS, headers.get(), RD_KAFKA_VTYPE_END)) {
    if (code != RD_KAFKA_RESP_ERR__QUEUE_FULL) throw failure(record.topic, code);
    // A record that does not fit an empty queue never will.
    if (key.size() + value.size() > std::stoull(client_.property("queue.buffering.max.kbytes")) * 1024) {
      throw failure(record.topic, RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE);
    }
    await_failure(2);
  }
  std::ignore = headers.release();  // The record has taken them over.
}

// A failed record counts as unsent until its report is taken.
void Producer::flush() {
  while (rd_kafka_flush(client_.native(), 100) != RD_KAFKA_RESP_ERR_NO_ERROR) check();
  check();
}

void Producer::await_failure(int millis) {
  using Event = Handle<rd_kafka_event_t, rd_kafka_event_destroy>;
  while (const Event event{rd_kafka_queue_poll(failures_.get(), millis)}) {
    if (rd_kafka_event_type(event.get()) != RD_KAFKA_EVENT_DR) continue;
    while (const rd_kafka_message_t* message = rd_kafka_event_message_next(event.get())) {
      if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
        throw failure(rd_kafka_topic_name(message->rkt), message->err);
      }
    }
  }
}

Error Producer::failure(std::string_view topic, rd_kafka_resp_err_t code) const {
  if (code == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE) {
    return input_error("a record, or a batch of them, is too large for the Kafka topic `{}`", topic)
        .hint(
            "raise 'properties.max.request.size', and the topic's `max.message.bytes`; if that is under 1 MB "
            "and no one record is over it, lower 'properties.batch.size' to it");
  }
  if (code == RD_KAFKA_RESP_ERR_INVALID_RECORD || code == RD_KAFKA_RESP_ERR_INVALID_TIMESTAMP) {
    return input_error("the Kafka topic `{}` refuses a record: {}", topic, rd_kafka_err2str(code));
  }
  std::array<char, 1> no_text{};
  const rd_kafka_resp_err_t fatal = rd_kafka_fatal_error(client_.native(), no_text.data(), no_text.size());
  return client_.failure(fmt::format("write to topic `{}` of", topic),
                         fatal == RD_KAFKA_RESP_ERR_NO_ERROR ? code : fatal);
}

void Producer::init_transactions() {
  require(rd_kafka_init_transactions(client_.native(), transaction_patience_millis), "set up transactions");
}

void Producer::begin_transaction() {
  require(rd_kafka_begin_transaction(client_.native()), "begin a transaction");
}

void Producer::commit_transaction(const std::string& group, const Offsets& offsets) {
  flush();
  const Handle<rd_kafka_consumer_group_metadata_t, rd_kafka_consumer_group_metadata_destroy> owner{
      rd_kafka_consumer_group_metadata_new(group.c_str())};
  require(rd_kafka_send_offsets_to_transaction(client_.native(), list_of(offsets).get(), owner.get(),
                                               transaction_patience_millis),
          fmt::format("commit offsets of the group `{}`", group));
  require(rd_kafka_commit_transaction(client_.native(), transaction_patience_millis), "commit a transaction");
}

void Producer::require(rd_kafka_error_t* outcome, std::string_view action) const {
  const Handle<rd_kafka_error_t, rd_kafka_error_destroy> error{outcome};
  if (!error) return;
  throw Error{fmt::format("cannot {} in Kafka at {}: {}", action, client_.property("bootstrap.servers"),
                          rd_kafka_error_string(error.get())),
              cause_of(rd_kafka_error_code(error.get()))};
}

}  // namespace weir::kafka
