#include <algorithm>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "sinks/kafka/epoch.hpp"
#include "tests/connectors/servers.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sql.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

std::string table(const std::string& columns, const std::string& options) {
  return fmt::format("CREATE TABLE t ({}) WITH ({});", columns, options);
}

/// `key=value`, in order for each key.
Lines entries(const KafkaTopic& topic) {
  std::vector<KafkaRecord> records = topic.records();
  std::ranges::stable_sort(records, {}, &KafkaRecord::key);
  Lines lines;
  for (const KafkaRecord& record : records) {
    lines.push_back(record.key.value_or("NULL") + '=' + record.value.value_or("NULL"));
  }
  return lines;
}

const std::string json_parts = ", 'key.format' = 'json', 'value.format' = 'json'";
const std::string exactly_once =
    ", 'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = 'test'";

}  // namespace

TEST_CASE("a row is split into a key and a value", "[kafka]") {
  const KafkaTopic topic;
  run_sql(table("id STRING, k_b INT, k_id INT", topic.options() + json_parts +
                                                    ", 'key.fields' = 'k_id;k_b', 'key.fields-prefix' = "
                                                    "'k_', 'value.fields-include' = 'EXCEPT_KEY'") +
          "INSERT INTO t VALUES ('x', 1, 2);");
  CHECK(entries(topic) == Lines{R"({"id":2,"b":1}={"id":"x"})"});
}

TEST_CASE("NULL and empty keys and values stay apart", "[kafka]") {
  const KafkaTopic topic;
  run_sql(table("k STRING, v STRING", topic.options() + GENERATE(std::string{}, exactly_once) +
                                          ", 'key.format' = 'raw', 'key.fields' = 'k', 'format' = 'raw', "
                                          "'value.fields-include' = 'EXCEPT_KEY'") +
          "INSERT INTO t VALUES ('', CAST(NULL AS STRING)), (CAST(NULL AS STRING), '');");
  CHECK(entries(topic) == Lines{"NULL=", "=NULL"});
}

TEST_CASE("a fixed partitioner keeps a writer to one partition", "[kafka]") {
  const KafkaTopic topic;
  run_sql(table("k STRING", topic.options() + ", 'key.format' = 'raw', 'key.fields' = 'k', 'format' = 'raw', "
                                              "'sink.partitioner' = 'fixed'") +
          "INSERT INTO t VALUES ('a'), ('b'), ('c'), ('d'), ('e');");
  std::vector<int> partitions;
  for (const KafkaRecord& record : topic.records()) partitions.push_back(record.partition);
  CHECK(partitions == std::vector(5, 0));
}

TEST_CASE("a record's topic, timestamp and headers can be written", "[kafka]") {
  const KafkaTopic first{"a"};
  const KafkaTopic second{"b"};
  const std::string both = table(
      "word STRING, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', topic STRING METADATA, "
      "headers MAP<STRING, BYTES> METADATA, `offset` BIGINT METADATA VIRTUAL",
      first.options() + GENERATE(std::string{}, exactly_once) +
          fmt::format(", 'format' = 'raw', 'topic' = '{};{}'", first.name(), second.name()));
  const auto insert = [&](const std::string& word, int millis, const std::string& topic) {
    return fmt::format(
        "INSERT INTO t SELECT '{}', TO_TIMESTAMP_LTZ({}, 3), '{}', MAP['h', x'01', 'none', NULL];", word,
        millis, topic);
  };
  CHECK(
      run_sql(both + insert("x", 1500, first.name()) + insert("y", 2500, second.name()) + "SELECT * FROM t;")
          .table() == Lines{"x,1970-01-01 00:00:01.500," + first.name() + ",{h=x'01'},0",
                            "y,1970-01-01 00:00:02.500," + second.name() + ",{h=x'01'},0"});
  CHECK_THAT(sql_error(both + insert("z", 1, "other")), Contains("not one of the table's"));
  CHECK_THAT(sql_error(both + insert("z", 0, first.name())), Contains("must be later than 1970"));
}

TEST_CASE("more records than the producer's queue holds all arrive", "[kafka]") {
  const KafkaTopic topic;
  const std::string script =
      table("n INT",
            topic.options() + ", 'format' = 'csv', 'properties.queue.buffering.max.messages' = '500'") +
      "CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '1000000', "
      "'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '5000');"
      "INSERT INTO t SELECT * FROM numbers; SELECT COUNT(*), COUNT(DISTINCT n) FROM t;";
  CHECK(run_sql(script, {{"parallelism.default", "2"}}).table() == Lines{"5000,5000"});
}

TEST_CASE("the example keeps totals as canal-json", "[kafka]") {
  const KafkaTopic orders;
  const KafkaTopic totals;
  orders.send({{"1,Oslo,12.50"}, {"2,Rome,3.25"}, {"3,Oslo,0.25"}});
  std::string script = read_file(project_path("examples/kafka_totals.sql"));
  script = replaced(script, "localhost:9092", KafkaTopic::broker());
  script = replaced(script, "'orders'", "'" + orders.name() + "', 'scan.bounded.mode' = 'latest-offset'");
  run_sql(replaced(script, "'totals'", "'" + totals.name() + "'"));
  CHECK(entries(totals) ==
        Lines{R"(Oslo={"data":[{"city":"Oslo","orders":1,"revenue":12.5}],"type":"INSERT"})",
              R"(Oslo={"data":[{"city":"Oslo","orders":1,"revenue":12.5}],"type":"DELETE"})",
              R"(Oslo={"data":[{"city":"Oslo","orders":2,"revenue":12.75}],"type":"INSERT"})",
              R"(Rome={"data":[{"city":"Rome","orders":1,"revenue":3.25}],"type":"INSERT"})"});
}

TEST_CASE("upsert-kafka reads a null value as the delete of its key", "[kafka]") {
  const KafkaTopic topic;
  topic.send({{.value = R"({"id": 1, "n": 10})", .key = R"({"id": 1})"},
              {.value = R"({"id": 2, "n": 20})", .key = R"({"id": 2})"},
              {.key = R"({"id": 3})"},
              {.value = R"({"id": 1, "n": 11})", .key = R"({"id": 1})"},
              {.key = R"({"id": 2})"}});
  const std::string upserts =
      table("n INT NOT NULL, id INT PRIMARY KEY NOT ENFORCED, `offset` BIGINT METADATA",
            topic.options("upsert-kafka") + json_parts +
                fmt::format(", 'value.fields-include' = '{}'", GENERATE("ALL", "EXCEPT_KEY")));
  CHECK(run_sql(upserts + "SELECT * FROM t;").changes ==
        Lines{"+I,10,1,0", "+I,20,2,1", "-U,10,1,0", "+U,11,1,3", "-D,20,2,1"});
  CHECK(run_sql(upserts + "SELECT SUM(n) FROM t;").table() == Lines{"11"});
}

TEST_CASE("upsert-kafka writes each key's net change, and a tombstone for a delete", "[kafka]") {
  const KafkaTopic topic;
  const std::string script =
      table("word STRING PRIMARY KEY NOT ENFORCED, n BIGINT",
            topic.options("upsert-kafka") + GENERATE(std::string{}, exactly_once) +
                ", 'key.format' = 'raw', 'value.format' = 'csv'") +
      "INSERT INTO t SELECT word, COUNT(*) FROM (VALUES ('a'), ('b'), ('a'), ('b'), ('b')) AS words (word) "
      "GROUP BY word HAVING COUNT(*) < 3; SELECT * FROM t;";
  CHECK(run_sql(script).table() == Lines{"a,2"});
  CHECK(entries(topic) == Lines{"a=a,2", "b=NULL"});
}

TEST_CASE("upsert-kafka puts back the keys that were written after the last checkpoint", "[kafka]") {
  const KafkaTopic topic;
  const std::string counts =
      table("times BIGINT PRIMARY KEY NOT ENFORCED, words BIGINT",
            topic.options("upsert-kafka") + json_parts + ", 'sink.buffer-flush.max-rows' = '1'");
  run_sql(counts + "INSERT INTO t VALUES (2, 98), (7, 7); INSERT INTO t VALUES (2, 99);");
  const TemporaryFolder folder;
  const auto count_counts = [&](const std::string& words) {
    write_file(folder / "words.csv", words);
    return sql_error(fmt::format("{} CREATE TABLE w (word STRING, n INT) WITH ('connector' = 'filesystem', "
                                 "'format' = 'csv', 'path' = '{}');"
                                 "INSERT INTO t SELECT times, COUNT(*) FROM (SELECT SUM(n) AS times FROM w "
                                 "GROUP BY word) GROUP BY times;",
                                 counts, folder / "words.csv"),
                     {{"execution.checkpointing.dir", folder / "state"}});
  };
  const auto rows = [&] { return run_sql(counts + "SELECT * FROM t;").table(); };

  // The bad row is far enough on that the first have reached Kafka when it fails the job.
  std::string words = "a,1\na,1\nc,3\n";
  for (int row = 0; row < 1'000'000; ++row) words += row % 100 == 0 ? "b,1000\n" : "b,0\n";
  REQUIRE_THAT(count_counts(words + "b,bad\n"), Contains("bad"));
  REQUIRE_THAT(rows(),
               Catch::VectorContains<std::string>("2,1") && Catch::VectorContains<std::string>("3,1"));

  CHECK(count_counts("a,1\n").empty());
  CHECK(rows() == Lines{"1,1", "2,99", "7,7"});
}

TEST_CASE("the Kafka records in a checkpoint of format 1 are read", "[kafka]") {
  using namespace std::string_view_literals;
  // Writer 2, epoch 3; the topic `t`, no key, the value `v`, the time 5 and no headers.
  constexpr auto stored =
      "\2\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\1\0\0\0t\xFF\xFF\xFF\xFF\1\0\0\0v\5\0\0\0\0\0\0\0\0\0\0\0"sv;
  Lines found;
  kafka::for_each_epoch(stored, {}, [&](const kafka::Epoch& epoch) {
    kafka::for_each_record(epoch.records, [&](const kafka::OutgoingRecord& record) {
      found.push_back(fmt::format("{} {} {} {} {} {}", epoch.writer, epoch.number, record.topic,
                                  record.key.value_or("NULL"), record.value.value(), record.timestamp));
    });
  });
  CHECK(found == Lines{"2 3 t NULL v 5"});
}

TEST_CASE("a record may be as large as Java's client allows", "[kafka]") {
  const KafkaTopic topic;
  run_sql(table("s STRING", topic.options() + ", 'format' = 'raw'") +
          "INSERT INTO t SELECT REPEAT('x', 1040000);");
  CHECK(topic.records().at(0).value->size() == 1'040'000);
}

TEST_CASE("a writer that gives up idempotence may say so in either client's words", "[kafka]") {
  const KafkaTopic topic;
  const std::string property = GENERATE("acks", "request.required.acks");
  run_sql(table("s STRING", topic.options() + ", 'format' = 'raw', 'properties." + property + "' = '1'") +
          "INSERT INTO t VALUES ('a');");
  CHECK(entries(topic) == Lines{"NULL=a"});
}

TEST_CASE("a record that cannot be delivered fails the job", "[kafka]") {
  const KafkaTopic topic;
  const std::string insert = "INSERT INTO t SELECT REPEAT('x', 2000000);";
  const std::string options = topic.options() + ", 'format' = 'raw'";
  CHECK_THAT(sql_error(table("s STRING", options) + insert), Contains("too large for the Kafka topic"));
  CHECK_THAT(sql_error(table("s STRING", options + ", 'properties.max.request.size' = '5000000'") + insert),
             Contains("too large for the Kafka topic"));

  const ClosedPort port;
  CHECK_THAT(sql_error(table("s STRING", replaced(options, KafkaTopic::broker(), port.address()) +
                                             ", 'properties.default.api.timeout.ms' = '300'") +
                       insert),
             Contains("cannot reach Kafka at " + port.address()));
}

TEST_CASE("Kafka sinks that cannot work are refused", "[kafka]") {
  const auto error = [](const std::string& connector, const std::string& key, const std::string& options) {
    return sql_error(
        table("n BIGINT " + key, fmt::format("'connector' = '{}', 'properties.bootstrap.servers' = '{}', "
                                             "'topic' = 'unused', 'value.format' = 'json'{}",
                                             connector, KafkaTopic::broker(), options)) +
        "INSERT INTO t VALUES (1);");
  };
  const std::string key = "PRIMARY KEY NOT ENFORCED";
  const std::string key_format = ", 'key.format' = 'json'";
  CHECK_THAT(error("kafka", key, ""), Contains("use the connector `upsert-kafka`"));
  CHECK_THAT(error("kafka", "", ", 'topic' = 'a;b'"), Contains("without each row's topic"));
  CHECK_THAT(error("kafka", "", ", 'sink.partitioner' = 'com.example.Mine'"), Contains("expected one of"));
  CHECK_THAT(error("kafka", "", ", 'sink.semantic' = 'exactly-once'"), Contains("transactional-id-prefix"));
  CHECK_THAT(error("upsert-kafka", "", key_format), Contains("needs a primary key"));
  CHECK_THAT(error("upsert-kafka", key, ""), Contains("needs `key.format`"));
  CHECK_THAT(error("upsert-kafka", key, key_format + ", 'key.fields' = 'n'"),
             Contains("takes no `key.fields`"));
  CHECK_THAT(error("upsert-kafka", key, key_format + ", 'value.format' = 'canal-json'"),
             Contains("cannot be a changelog"));
}

}  // namespace weir::test
