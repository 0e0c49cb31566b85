#include <array>
#include <fstream>
#include <future>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "clients/kafka/partition_consumer.hpp"
#include "tests/connectors/servers.hpp"
#include "tests/support/files.hpp"
#include "tests/support/server_control.hpp"
#include "tests/support/sql.hpp"

// What a reader makes of a topic that is damaged, cut short or held up.
namespace weir::test {
namespace {

using Catch::Contains;
using namespace std::chrono_literals;

constexpr int patience_millis = 30'000;

std::string reading(const KafkaTopic& topic, std::string_view options = "") {
  return fmt::format("CREATE TABLE t (word STRING) WITH ({}, 'format' = 'raw'{}); SELECT * FROM t;",
                     topic.options(), options);
}

kafka::Client consumer(kafka::Properties properties, Millis timeout = patience_millis) {
  properties.insert({{"bootstrap.servers", KafkaTopic::broker()}, {"enable.partition.eof", "true"}});
  return {RD_KAFKA_CONSUMER, {std::move(properties), timeout}};
}

/// Of the first partition, as retention would.
void remove_records_before(const KafkaTopic& topic, int64_t offset) {
  const kafka::Queue replies{rd_kafka_queue_new(topic.producer())};
  const Handle<rd_kafka_DeleteRecords_t, rd_kafka_DeleteRecords_destroy> request{
      rd_kafka_DeleteRecords_new(kafka::list_of({{{topic.name(), 0}, offset}}).get())};
  std::array requests{request.get()};
  rd_kafka_DeleteRecords(topic.producer(), requests.data(), requests.size(), nullptr, replies.get());
  const Handle<rd_kafka_event_t, rd_kafka_event_destroy> reply{
      rd_kafka_queue_poll(replies.get(), patience_millis)};
  REQUIRE((reply && rd_kafka_event_error(reply.get()) == RD_KAFKA_RESP_ERR_NO_ERROR));
}

}  // namespace

TEST_CASE("a record that the broker's disk has damaged is not read", "[kafka]") {
  const KafkaTopic topic;
  topic.send({{"sound"}});
  const std::string segment = fmt::format("{}/data/{}-0/{:020}.log", server_folder("kafka"), topic.name(), 0);
  const auto place = static_cast<std::streamoff>(read_file(segment).find("sound"));
  const auto overwrite = [&](char first) { std::fstream{segment}.seekp(place).put(first); };
  overwrite('w');
  CHECK_THAT(sql_error(reading(topic)), Contains("partition 0") && Contains("failed CRC32C check"));
  CHECK(run_sql(reading(topic, ", 'properties.check.crcs' = 'false'")).table() == Lines{"wound"});
  overwrite('s');
}

TEST_CASE("a reader whose records have been removed says so, and skips no others", "[kafka]") {
  const KafkaTopic topic;
  topic.send({{"a"}, {"b"}, {"c"}});
  remove_records_before(topic, 2);
  const auto with_policy = [&](std::string_view policy) {
    return reading(topic, fmt::format(", 'scan.startup.mode' = 'specific-offsets', "
                                      "'scan.startup.specific-offsets' = 'partition:0,offset:1', "
                                      "'properties.auto.offset.reset' = '{}'",
                                      policy));
  };
  for (const char* policy : {"earliest", "latest"}) {
    const SqlResult result = run_sql(with_policy(policy));
    CHECK(result.table() == Lines{"c"});
    CHECK(result.was_told("offset reset (at offset 1"));
  }
  CHECK_THAT(sql_error(with_policy("none")), Contains("it has no offset 1"));
  CHECK(cause_of_failure([&] { run_sql(with_policy("none")); }) == Error::Cause::input);
}

TEST_CASE("reading up to an offset waits for a transaction that is open before it", "[kafka]") {
  const KafkaTopic topic{"held", {{"transactional.id", "weir-held"}}};
  REQUIRE(rd_kafka_init_transactions(topic.producer(), patience_millis) == nullptr);
  REQUIRE(rd_kafka_begin_transaction(topic.producer()) == nullptr);
  topic.send({{"a"}, {"b"}});
  auto count = std::async(std::launch::async, [&] {
    int records = 0;
    kafka::read_partition(consumer({}), {topic.name(), 0}, 2, [&](const kafka::Record&) { ++records; });
    return records;
  });
  CHECK(count.wait_for(1s) == std::future_status::timeout);
  REQUIRE(rd_kafka_commit_transaction(topic.producer(), patience_millis) == nullptr);
  CHECK(count.get() == 2);
}

TEST_CASE("a commit that fails for only some partitions has failed", "[kafka]") {
  const KafkaTopic topic;
  const kafka::Properties group{{"group.id", topic.name()}, {"enable.auto.commit", "false"}};
  consumer(group).commit({{{topic.name(), 0}, 0}});
  const kafka::Client hasty = consumer(group, 2000);
  CHECK_THROWS_WITH(hasty.commit({{{topic.name(), 0}, 1}, {{topic.name(), 9}, 1}}),
                    Contains("Unknown topic or partition"));
}

}  // namespace weir::test
