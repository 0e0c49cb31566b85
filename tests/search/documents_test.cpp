#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/search/cluster.hpp"
#include "tests/support/files.hpp"
#include "tests/support/server_control.hpp"

namespace weir::test {

using Catch::Contains;

TEST_CASE("documents follow an updating query, at any batch size", "[.server]") {
  const Indexes indexes;
  run_sql(indexes.ddl("times BIGINT PRIMARY KEY NOT ENFORCED, words BIGINT") +
              "INSERT INTO t SELECT times, COUNT(*) FROM (SELECT COUNT(*) AS times "
              "FROM (VALUES 'a', 'b', 'a', 'b', 'c', 'c', 'a') AS v (word) GROUP BY word) GROUP BY times;",
          {{"weir.batch.max-rows", GENERATE("1", "4096")}, {"parallelism.default", GENERATE("1", "2")}});
  CHECK(indexes.documents() == Lines{R"(i/2 {"times":2,"words":2})", R"(i/3 {"times":3,"words":1})"});
}

TEST_CASE("rows without a key are all added", "[.server]") {
  const Indexes indexes;
  run_sql(
      indexes.ddl("n INT, tags ARRAY<STRING>, ts TIMESTAMP(3)", "i",
                  ", 'json.timestamp-format.standard' = 'ISO-8601'") +
      "INSERT INTO t SELECT n, ARRAY['é'], TIMESTAMP '2024-02-29 13:45:00.5' FROM (VALUES 1, 1) AS v (n);");
  const Lines documents = indexes.documents();
  REQUIRE(documents.size() == 2);
  for (const std::string& document : documents)
    CHECK_THAT(document, Catch::EndsWith(R"( {"n":1,"tags":["é"],"ts":"2024-02-29T13:45:00.5"})"));
}

TEST_CASE("a row is merged into its document", "[.server]") {
  const Indexes indexes;
  ask_search("PUT", indexes.prefix() + "i/_doc/1", R"({"other":true})");
  const SqlSettings settings{{"weir.batch.max-rows", GENERATE("1", "4096")}};
  run_sql(indexes.ddl("k INT PRIMARY KEY NOT ENFORCED, m MAP<STRING, INT>") +
              "INSERT INTO t VALUES (1, MAP['a', 1]), (1, MAP['b', 2]);",
          settings);
  run_sql(indexes.ddl("k INT PRIMARY KEY NOT ENFORCED, x INT, y INT", "i",
                      ", 'json.encode.ignore-null-fields' = 'true'") +
              "INSERT INTO t VALUES (1, 3, CAST(NULL AS INT)), (1, CAST(NULL AS INT), 4);",
          settings);
  CHECK(indexes.documents() == Lines{R"(i/1 {"k":1,"m":{"a":1,"b":2},"other":true,"x":3,"y":4})"});
}

TEST_CASE("an id is the key as Flink's connector spells it", "[.server]") {
  const auto [type, value, id] = GENERATE(table<std::string, std::string, std::string>({
      {"STRING", "'é\"/\\' || CHR(10) || '}'", "é\"/\\\n}"},
      {"BOOLEAN", "TRUE", "true"},
      {"DECIMAL(20, 10)", "0.00000001", "0.0000000100"},
      {"FLOAT", "CAST(0.1 AS FLOAT)", "0.1"},
      {"DOUBLE", "1e7", "1.0E7"},
      {"DATE", "DATE '2024-02-29'", "2024-02-29"},
      {"TIME", "TIME '13:45:00'", "13:45"},
      {"TIMESTAMP(3)", "TIMESTAMP '2024-02-29 13:45:00'", "2024-02-29T13:45"},
      {"TIMESTAMP(6)", "TIMESTAMP '2024-02-29 13:45:00.1234'", "2024-02-29T13:45:00.123400"},
      {"TIMESTAMP_LTZ(3)", "TO_TIMESTAMP_LTZ(60000, 3)", "1970-01-01T00:01"},
  }));
  const Indexes indexes;
  run_sql(indexes.ddl(fmt::format("n INT, k {}, PRIMARY KEY (k, n) NOT ENFORCED", type), "i",
                      ", 'document-id.key-delimiter' = '$'") +
              fmt::format("INSERT INTO t VALUES (-7, {});", value),
          {{"table.local-time-zone", "Asia/Tokyo"}});
  CHECK(indexes.names() == Lines{"i/" + id + "$-7"});
}

TEST_CASE("a row names its index", "[.server]") {
  const auto [pattern, index] =
      GENERATE(table<std::string, std::string>({{"{city}-x", "oslo-x"},
                                                {"{nothing}", "null"},
                                                {"{d}", "19782"},
                                                {"{d|}", "2024_02_29"},
                                                {"{ts|yyyy.MM.dd-HH}", "2024.02.29-23"},
                                                {"{instant|yyyy-HH}", "1970-09"},
                                                {"{now()|G}", ""}}));
  const Indexes indexes;
  const std::string script = indexes.ddl(
                                 "k INT PRIMARY KEY NOT ENFORCED, city STRING, nothing INT, d DATE, ts "
                                 "TIMESTAMP(3), instant TIMESTAMP_LTZ(3)",
                                 pattern) +
                             "INSERT INTO t VALUES (1, 'oslo', CAST(NULL AS INT), DATE '2024-02-29', "
                             "TIMESTAMP '2024-02-29 23:00:00', "
                             "TO_TIMESTAMP_LTZ(0, 3));";
  const std::string error = sql_error(script, {{"table.local-time-zone", "Asia/Tokyo"}});
  if (index.empty()) {
    CHECK_THAT(error, Contains("-AD'") && Contains("must be lowercase"));
  } else {
    CHECK(error.empty());
    CHECK(indexes.names() == Lines{index + "/1"});
  }
}

TEST_CASE("a key has a document in each of its indexes, and a delete finds the last", "[.server]") {
  const Indexes indexes;
  const TemporaryFolder folder;
  write_file(folder / "changes", R"({"op":"c","after":{"k":1,"city":"oslo"}}
{"op":"u","before":{"k":1,"city":"oslo"},"after":{"k":1,"city":"rome"}}
{"op":"c","after":{"k":2,"city":"bern"}}
{"op":"d","before":{"k":2,"city":"bern"}}
)");
  const std::string columns = "k INT PRIMARY KEY NOT ENFORCED, city STRING";
  run_sql(indexes.ddl(columns, "{city}") +
              fmt::format("CREATE TABLE given ({}) WITH ('connector' = 'filesystem', 'path' = '{}', "
                          "'format' = 'debezium-json'); INSERT INTO t SELECT * FROM given;",
                          columns, folder / "changes"),
          {{"weir.batch.max-rows", GENERATE("1", "4096")}});
  CHECK(indexes.names() == Lines{"oslo/1", "rome/1"});
}

TEST_CASE("text is taken as a document only if it is one JSON object", "[.server]") {
  const Indexes indexes;
  const std::string table = indexes.ddl("text STRING", "i", ", 'format' = 'raw'");
  CHECK_THAT(sql_error(table + "INSERT INTO t VALUES ('{}' || CHR(10) || '{}');"),
             Contains("must be a JSON object"));
  run_sql(table + "INSERT INTO t VALUES ('{\"a\":' || CHR(10) || '1}');");
  const Lines documents = indexes.documents();
  REQUIRE(documents.size() == 1);
  CHECK_THAT(documents.front(), Catch::EndsWith(R"( {"a":1})"));
}

TEST_CASE("a document that is refused fails the job, and is named", "[.server]") {
  const Indexes indexes;
  ask_search("PUT", indexes.prefix() + "i", R"({"mappings":{"properties":{"v":{"type":"long"}}}})");
  const std::string table = indexes.ddl("k STRING PRIMARY KEY NOT ENFORCED, v STRING");
  CHECK_THAT(sql_error(table + "INSERT INTO t VALUES ('a', '1'), ('b', 'many'), ('c', '3');"),
             Contains(fmt::format("refused the document 'b' of the index '{}i' with status 400",
                                  indexes.prefix())) &&
                 Contains("failed to parse field [v]"));
  CHECK_THAT(sql_error(table + "INSERT INTO t VALUES ('', '1');"), Contains("empty string"));
  // Elasticsearch 7.10 takes an id of any length in an update.
  if (search_server() == "opensearch")
    CHECK_THAT(sql_error(table + "INSERT INTO t VALUES (REPEAT('x', 513), '1');"), Contains("too long"));
}

TEST_CASE("a secured cluster is written to by a user who may do nothing else", "[.secure]") {
  const std::string address = server_address("opensearch_secure");
  const std::string trust =
      fmt::format(", 'ssl.truststore.location' = '{}/config/ca.pem'", server_folder("opensearch_secure"));
  const std::string login = ", 'username' = 'weir', 'password' = 'weir-secret'";
  const auto error_of = [](const std::string& host, const std::string& options,
                           const std::string& index = "open-a") {
    return sql_error(
        fmt::format("CREATE TABLE t (k INT PRIMARY KEY NOT ENFORCED) WITH ('connector' = 'opensearch', "
                    "'hosts' = 'https://{}', 'index' = '{}'{}); INSERT INTO t VALUES (1);",
                    host, index, options));
  };
  CHECK(error_of(address, trust + login).empty());
  CHECK(error_of(address, login + ", 'allow-insecure' = 'true'").empty());
  CHECK_THAT(error_of(address, login), Contains("certificate"));
  CHECK_THAT(error_of("localhost" + address.substr(address.find(':')), trust + login),
             Contains("certificate"));
  CHECK_THAT(error_of(address, trust), Contains("wants a 'username'"));
  CHECK_THAT(error_of(address, trust + ", 'username' = 'weir', 'password' = 'hunter2'"),
             Contains("refuses the 'username'") && !Contains("hunter2"));
  CHECK_THAT(error_of(address, trust + login, "closed"),
             Contains("no permissions") && !Contains("weir-secret"));
}

}  // namespace weir::test
