#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/connectors/servers.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sql.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

const std::string from_start = "'scan.startup.mode' = 'earliest-offset'";
const std::string to_end = "'scan.bounded.mode' = 'latest-offset'";
const std::string all_there_is = from_start + ", " + to_end;

struct Scan {
  std::string topic;
  std::string options = all_there_is;
  std::string columns = "word STRING";
  std::string format = "raw";
  std::string query = "SELECT * FROM t";
  std::string topic_key = "topic";
  std::string broker = KafkaTopic::broker();

  std::string script() const {
    return fmt::format(
        "CREATE TABLE t ({}) WITH ('connector' = 'kafka', '{}' = '{}', 'properties.bootstrap.servers' = "
        "'{}', "
        "'format' = '{}', {}); {};",
        columns, topic_key, topic, broker, format, options, query);
  }
  Lines rows() const { return run_sql(script()).table(); }
  std::string error() const { return sql_error(script()); }
};

/// Two records in each of two partitions, at the times 1000 to 4000.
void send_letters(const KafkaTopic& topic) {
  topic.send({{.value = "a", .partition = 0, .timestamp = 1000},
              {.value = "b", .partition = 1, .timestamp = 2000},
              {.value = "c", .partition = 0, .timestamp = 3000},
              {.value = "d", .partition = 1, .timestamp = 4000}});
}

}  // namespace

TEST_CASE("a job resumes from the offsets that were latest when it first started", "[kafka]") {
  const KafkaTopic topic;
  topic.send({{.value = "old"}});
  const TemporaryFolder folder;
  const SqlSettings settings{{"execution.checkpointing.dir", folder.path()}};
  const auto script = [&](std::string query) {
    return Scan{
        .topic = topic.name(), .options = "'scan.startup.mode' = 'latest-offset'", .query = std::move(query)}
        .script();
  };
  // The first row of the other input fails the job, long before a second checkpoint.
  const std::string both = "SELECT word FROM t UNION ALL SELECT CAST(1 / n AS STRING) FROM once";
  const auto once = [](int n) {
    return fmt::format(
        "CREATE TABLE once (n INT) WITH ('connector' = 'datagen', 'number-of-rows' = '1', "
        "'fields.n.min' = '{0}', 'fields.n.max' = '{0}');",
        n);
  };
  REQUIRE_THAT(sql_error(once(0) + script(both), settings), Contains("zero"));
  topic.send({{.value = "new"}});
  const auto has_both = [](const SqlResult& result) { return result.changes.size() == 2; };
  CHECK(run_sql(once(1) + script(both), settings, has_both).table() == Lines{"1", "new"});
}

TEST_CASE("a scan starts and ends where it is told", "[kafka]") {
  const KafkaTopic topic;
  send_letters(topic);
  const auto starting = [&](const std::string& mode) {
    return Scan{topic.name(), to_end + ", 'scan.startup.mode' = " + mode};
  };
  const auto ending = [&](const std::string& mode) {
    return Scan{topic.name(), from_start + ", 'scan.bounded.mode' = " + mode};
  };

  CHECK(starting("'earliest-offset'").rows() == Lines{"a", "b", "c", "d"});
  CHECK(starting("'latest-offset'").rows().empty());
  CHECK(starting("'timestamp', 'scan.startup.timestamp-millis' = '3500'").rows() == Lines{"d"});
  CHECK(starting("'specific-offsets', 'scan.startup.specific-offsets' = 'partition:0,offset:1'").rows() ==
        Lines{"b", "c", "d"});
  CHECK(ending("'timestamp', 'scan.bounded.timestamp-millis' = '3000'").rows() == Lines{"a", "b"});
  const std::string specific =
      "'specific-offsets', 'scan.bounded.specific-offsets' = 'partition:0,offset:2;partition:1,offset:1";
  CHECK(ending(specific + ";partition:2,offset:0;partition:3,offset:0'").rows() == Lines{"a", "b", "c"});
  CHECK_THAT(ending(specific + "'").error(), Contains("lacks partition 2"));
}

TEST_CASE("a group goes on from the offsets that it committed", "[kafka]") {
  const KafkaTopic topic;
  send_letters(topic);
  const std::string group = fmt::format(
      "'properties.group.id' = '{}', 'properties.default.api.timeout.ms' = '30000', ", topic.name());
  CHECK_THAT((Scan{topic.name(), group + to_end}.error()), Contains("has no committed offset"));

  const Scan committing{
      topic.name(),
      group + to_end +
          ", 'properties.auto.offset.reset' = 'earliest', 'properties.enable.auto.commit' = 'true'"};
  CHECK(committing.rows() == Lines{"a", "b", "c", "d"});
  topic.send({{.value = "e", .partition = 1}, {.value = "f", .partition = 2}});
  CHECK(Scan{topic.name(), group + from_start + ", 'scan.bounded.mode' = 'group-offsets'"}.rows() ==
        Lines{"a", "b", "c", "d"});
  CHECK(committing.rows() == Lines{"e", "f"});
}

TEST_CASE("records and topics that come later are read as they come", "[kafka]") {
  const KafkaTopic first{"growing"};
  const KafkaTopic other{"not-growing"};
  first.send({{"a"}});
  other.send({{"x"}});
  const Scan scan{.topic = first.name() + "(-[0-9]+)?",
                  .options = from_start + ", 'scan.topic-partition-discovery.interval' = '100 ms'",
                  .topic_key = "topic-pattern"};
  const SqlResult result =
      run_sql(scan.script(), {{"parallelism.default", GENERATE("1", "3")}}, [&](const SqlResult& so_far) {
        if (so_far.changes.size() == 1) first.send({{.value = "b", .partition = 3}});
        if (so_far.changes.size() == 2) KafkaTopic{first.name()}.send({{"c"}});
        return so_far.changes.size() == 3;
      });
  CHECK(result.changes == Lines{"+I,a", "+I,b", "+I,c"});
}

TEST_CASE("a list of topics is read with each record's metadata", "[kafka]") {
  const KafkaTopic first{"a"};
  const KafkaTopic second{"b"};
  first.send(
      {{.value = "x", .partition = 2, .timestamp = 1000, .headers = {{"h", "1"}, {"g", "2"}, {"h", "3"}}}});
  second.send({{.value = "y", .timestamp = 2000}, {.value = "z", .timestamp = 3000}});
  const Scan scan{
      .topic = first.name() + ";" + second.name(),
      .columns =
          "word STRING, topic STRING METADATA, `partition` INT METADATA, `offset` BIGINT METADATA, "
          "ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', kind STRING METADATA FROM 'timestamp-type', "
          "headers MAP<STRING, BYTES> METADATA"};
  CHECK(scan.rows() ==
        Lines{"x," + first.name() + R"(,2,0,1970-01-01 00:00:01.000,CreateTime,"{g=x'32', h=x'33'}")",
              "y," + second.name() + ",0,0,1970-01-01 00:00:02.000,CreateTime,{}",
              "z," + second.name() + ",0,1,1970-01-01 00:00:03.000,CreateTime,{}"});
}

TEST_CASE("keys are decoded in a format of their own", "[kafka]") {
  const KafkaTopic topic;
  topic.send({{.value = R"({"id": "v"})", .key = R"({"id": 1})"},
              {.value = R"({"id": "no key"})"},
              {.key = R"({"id": 2})"},
              {.value = R"([{"id": "w"}, {"id": "x"}])", .key = R"({"id": 3})"}});
  const SqlResult result = run_sql(
      Scan{.topic = topic.name(),
           .options = all_there_is + ", 'key.format' = 'json', 'key.fields' = 'k_id', 'key.fields-prefix' = "
                                     "'k_', 'value.fields-include' = 'EXCEPT_KEY'",
           .columns = "id STRING, k_id INT, `offset` BIGINT METADATA",
           .format = "json"}
          .script());
  CHECK(result.table() == Lines{"v,1,0", "w,3,3", "x,3,3"});
  CHECK(result.was_told("1 unreadable row"));
}

TEST_CASE("an unreadable message is kept as a dead letter, with its offset", "[kafka]") {
  const KafkaTopic topic;
  topic.send({{R"({"n": 1})"}, {R"({"n": "x"})"}, {R"({"n": 3})"}});
  const TemporaryFolder folder;
  const Scan scan{.topic = topic.name(), .options = all_there_is, .columns = "n INT", .format = "json"};
  CHECK(run_sql(scan.script(), {{"weir.dead-letter.path", folder / "dead.json"}}).table() == Lines{"1", "3"});
  CHECK_THAT(read_file(folder / "dead.json"),
             Catch::Contains(R"(partition 0, offset 1","reason":"unreadable")") &&
                 Catch::Contains(R"("raw":"{\"n\": \"x\"}")"));
}

TEST_CASE("a CDC topic is a changelog", "[kafka]") {
  const KafkaTopic topic;
  topic.send({{R"({"op": "c", "after": {"n": 1}, "ts_ms": 1000})"},
              {R"({"op": "u", "before": {"n": 1}, "after": {"n": 2}, "ts_ms": 2000})"},
              {std::nullopt}});
  const Scan scan{
      .topic = topic.name(),
      .columns =
          "n INT, ts TIMESTAMP_LTZ(3) METADATA FROM 'value.ingestion-timestamp', `offset` BIGINT METADATA",
      .format = "debezium-json",
      .query = "SELECT n, SECOND(ts), `offset` FROM t"};
  CHECK(run_sql(scan.script()).changes == Lines{"+I,1,1,0", "-U,1,2,1", "+U,2,2,1"});
}

TEST_CASE("only committed records are read, unless told otherwise", "[kafka]") {
  constexpr int patience = 30'000;
  const KafkaTopic topic{"transactions", {{"transactional.id", "weir-test"}}};
  REQUIRE(rd_kafka_init_transactions(topic.producer(), patience) == nullptr);
  for (const std::string word : {"kept", "aborted", "open"}) {
    REQUIRE(rd_kafka_begin_transaction(topic.producer()) == nullptr);
    topic.send({{word}});
    if (word == "kept") REQUIRE(rd_kafka_commit_transaction(topic.producer(), patience) == nullptr);
    if (word == "aborted") REQUIRE(rd_kafka_abort_transaction(topic.producer(), patience) == nullptr);
  }
  CHECK(Scan{topic.name()}.rows() == Lines{"kept"});
  CHECK(Scan{topic.name(), all_there_is + ", 'properties.isolation.level' = 'read_uncommitted'"}.rows() ==
        Lines{"aborted", "kept", "open"});
}

TEST_CASE("a backlog many times the size of the queue is read once, in order", "[kafka]") {
  const KafkaTopic topic;
  std::vector<KafkaRecord> records;
  Lines expected;
  for (int n = 0; n < 3000; ++n) {
    records.push_back({fmt::format("{:0100}", n)});
    expected.push_back("+I," + *records.back().value);
    if (records.size() == 100) topic.send(std::exchange(records, {}));
  }
  const Scan scan{
      topic.name(),
      all_there_is +
          ", 'properties.queued.min.messages' = '50', 'properties.max.partition.fetch.bytes' = '20000'"};
  CHECK(run_sql(scan.script()).changes == expected);
}

TEST_CASE("a bad record is named by its topic, partition and offset", "[kafka]") {
  const KafkaTopic topic;
  topic.send({{.value = R"({"n": 1})", .partition = 2}, {.value = R"({"n": "many"})", .partition = 2}});
  CHECK_THAT((Scan{.topic = topic.name(), .columns = "n INT", .format = "json"}.error()),
             Contains("topic `" + topic.name() + "`, partition 2, offset 1") && Contains("many"));
}

TEST_CASE("a missing topic and an unreachable broker are named", "[kafka]") {
  const KafkaTopic topic{"clicks"};
  CHECK_THAT(Scan{topic.name() + "s"}.error(),
             Contains("has no topic `" + topic.name() + "s`") && Contains("did you mean `" + topic.name()));

  const ClosedPort port;
  const Scan scan{.topic = "clicks",
                  .options = from_start + ", 'properties.default.api.timeout.ms' = '500'",
                  .broker = port.address()};
  CHECK_THAT(scan.error(),
             Contains("cannot reach Kafka at " + port.address()) && Contains("Connection refused"));
}

TEST_CASE("Kafka options that cannot work are refused", "[kafka]") {
  const auto error = [](const std::string& options) { return Scan{"unused", options}.error(); };
  CHECK_THAT(error(to_end), Contains("needs `properties.group.id`"));
  CHECK_THAT(error("'scan.startup.mode' = 'timestamp'"), Contains("needs `scan.startup.timestamp-millis`"));
  CHECK_THAT(error("'scan.startup.specific-offsets' = 'partition:0'"), Contains("expected offsets such as"));
  CHECK_THAT(error(from_start + ", 'topic-pattern' = 'a.*'"), Contains("either `topic` or `topic-pattern`"));
  CHECK_THAT(error(from_start + ", 'key.format' = 'raw', 'key.fields' = 'wrod'"),
             Contains("did you mean `word`"));
  CHECK_THAT(error(from_start + ", 'properties.fetch.min.byte' = '1'"),
             Contains("did you mean `fetch.min.bytes`"));
  CHECK_THAT((Scan{"unused", from_start, "word STRING PRIMARY KEY NOT ENFORCED"}.error()),
             Contains("cannot have a primary key"));
}

}  // namespace weir::test
