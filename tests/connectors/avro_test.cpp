#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/connectors/servers.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sql.hpp"

namespace weir::test {
namespace {

using Catch::Contains;
using namespace std::string_literals;

const std::string password = ", 'avro-confluent.basic-auth.user-info' = 'weir:weir'";

std::string registered(const KafkaTopic& topic, const std::string& columns,
                       const std::string& options = password,
                       const std::string& url = "http://" + schema_registry()) {
  return fmt::format(
      "CREATE TABLE t ({}) WITH ({}, 'format' = 'avro-confluent', 'avro-confluent.url' = '{}'{});", columns,
      topic.options(), url, options);
}

std::string with_schema(const std::string& fields) {
  return password +
         fmt::format(R"(, 'avro-confluent.schema' = '{{"type": "record", "name": "r", "fields": [{}]}}')",
                     fields);
}

}  // namespace

TEST_CASE("each message is read with the schema that it was written with", "[kafka]") {
  const KafkaTopic topic;
  run_sql(registered(topic, "id INT, gone ARRAY<STRING>, price DECIMAL(4, 1)") +
          "INSERT INTO t VALUES (1, ARRAY['x'], 1.5);");
  run_sql(registered(topic, "city STRING, price DECIMAL(6, 3), id BIGINT",
                     ", 'avro-confluent.bearer-auth.token' = 'weir'") +
          "INSERT INTO t VALUES ('Oslo', 2.125, 2);");
  CHECK(run_sql(registered(topic, "id BIGINT, price DECIMAL(6, 2), city STRING") + "SELECT * FROM t;")
            .table() == Lines{"1,1.50,", "2,2.13,Oslo"});
  CHECK_THAT(sql_error(registered(topic, "city STRING NOT NULL") + "SELECT * FROM t;"),
             Contains("column `city`"));
  CHECK_THAT(sql_error(registered(topic, "id STRING") + "SELECT * FROM t;"),
             Contains("column `id`: STRING does not match the Avro type"));
  CHECK_THAT(
      sql_error(registered(topic, "n INT", with_schema(R"({"name": "n", "type": "int", "default": 7})")) +
                "SELECT * FROM t;"),
      Contains("defaults and aliases of `schema` are not supported"));
}

TEST_CASE("a declared schema decides how rows are written", "[kafka]") {
  const KafkaTopic topic;
  const std::string table =
      registered(topic, "suit STRING, n INT, price DECIMAL(4, 2), ts TIMESTAMP(6)", with_schema(R"(
      {"name": "n", "type": ["long", "null"]},
      {"name": "suit", "type": {"type": "enum", "name": "suit", "symbols": ["CLUBS", "HEARTS"]}},
      {"name": "price", "type": {"type": "fixed", "name": "f", "size": 3, "logicalType": "decimal", "scale": 2}},
      {"name": "ts", "type": {"type": "long", "logicalType": "timestamp-micros"}})"));
  const auto insert = [&](const std::string& suit) {
    return table + "INSERT INTO t VALUES (" + suit + ", 3, -0.02, TIMESTAMP '1969-12-31 23:59:59.999999');";
  };
  CHECK(run_sql(insert("'HEARTS'") + "SELECT * FROM t;").table() ==
        Lines{"HEARTS,3,-0.02,1969-12-31 23:59:59.999999"});
  CHECK(topic.records().at(0).value->substr(5) == "\0\6\2\xFF\xFF\xFE\1"s);
  CHECK_THAT(sql_error(insert("'CUPS'")), Contains("column `suit`: its Avro `enum` lacks 'CUPS'"));
  CHECK_THAT(sql_error(insert("CAST(NULL AS STRING)")), Contains("cannot be NULL"));
}

TEST_CASE("trouble with a schema registry is named, without its password", "[kafka]") {
  const KafkaTopic topic;
  const std::string insert = "INSERT INTO t VALUES (1);";
  CHECK_THAT(sql_error(registered(topic, "n INT", "") + insert),
             Contains("subject `" + topic.name() + "-value`: status 401"));

  const ClosedPort port;
  const std::string closed = "http://weir:secret@" + port.address();
  CHECK_THAT(sql_error(registered(topic, "n INT", "", closed) + insert),
             Contains("cannot reach the schema registry at " + port.address()) && !Contains("secret"));
  CHECK(sql_error(registered(topic, "n INT", password, closed + ",http://" + schema_registry()) + insert)
            .empty());

  topic.send({{"\0\x7F\0\0\0"s}});
  CHECK_THAT(sql_error(registered(topic, "n INT") + "SELECT * FROM t;"),
             Contains("has no Avro schema with the id"));
}

TEST_CASE("a message without a schema is a dead letter, but a registry's refusal fails the job", "[kafka]") {
  const KafkaTopic topic;
  run_sql(registered(topic, "n INT") + "INSERT INTO t VALUES (1);");
  const std::string good = topic.records().at(0).value.value();
  topic.send({{good}, {"\0\x7F\0\0\0\2\2"s}, {"\0\x7F\0\0\0\2\2"s}, {"\0\xFF\0\0\0\2\2"s}});
  const TemporaryFolder folder;
  const SqlSettings settings{{"weir.dead-letter.path", folder / "dead.json"}};
  CHECK(run_sql(registered(topic, "n INT") + "SELECT * FROM t;", settings).table() == Lines{"1", "1"});
  CHECK_THAT(sql_error(registered(topic, "n INT", "") + "SELECT * FROM t;", settings),
             Contains("status 401"));
}

}  // namespace weir::test
