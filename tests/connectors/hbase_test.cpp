#include <sstream>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "core/wording.hpp"
#include "tests/connectors/hbase_table.hpp"
#include "tests/connectors/servers.hpp"
#include "tests/support/files.hpp"
#include "tests/support/server_control.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

Lines fixture(const std::string& name) {
  std::istringstream text{read_file(project_path("tests/connectors/flink/recorded/" + name))};
  Lines lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

std::string sample_script(const HBaseTable& table) {
  return replaced(read_file(project_path("tests/connectors/flink/hbase.sql")), "$table", table.options());
}

/// The table `changes (k, a, b)`, with these lines of `op,k,a,b`. A dash is NULL.
std::string changes_table(const TemporaryFolder& folder, const Lines& changes) {
  const auto value = [](char c) { return c == '-' ? "null" : std::string{'"', c, '"'}; };
  write_file(folder / "changes", joined(changes, "\n", [&](const std::string& change) {
               return fmt::format(R"({{"op":"{}","data":{{"k":{},"a":{},"b":{}}}}})", change.substr(0, 2),
                                  value(change[3]), value(change[5]), value(change[7]));
             }));
  return fmt::format(
      "CREATE TABLE changes (k STRING, a STRING, b STRING, PRIMARY KEY (k) NOT ENFORCED) WITH ('connector' = "
      "'filesystem', 'path' = '{}', 'format' = 'changelog-json');",
      folder / "changes");
}

}  // namespace

TEST_CASE("every type is written as Flink writes it", "[hbase]") {
  const HBaseTable table{"numbers,times,strings"};
  run_sql(sample_script(table) + "INSERT INTO sample SELECT * FROM sample_rows;");
  CHECK(table.cells() == fixture("hbase.cells"));
}

TEST_CASE("every type is read as Flink reads it", "[hbase]") {
  const HBaseTable table{"numbers,times,strings"};
  table.run("put", joined(fixture("hbase.cells"), " "));
  SqlResult result = run_sql(sample_script(table) + "SELECT * FROM sample;");
  result.changes.insert(result.changes.begin(), result.header);
  CHECK(result.changes == fixture("hbase.csv"));
}

TEST_CASE("a scan reads the families and the keys that the query needs", "[hbase]") {
  const HBaseTable table{"f,g,h b d", "space:t"};
  table.run("put", R"(a/f/x/1 b/f/y/2 b/g/n/\x00\x07 c/g/n/text d/h/other/1 e/f/x/null e/f/undeclared/1)");
  const std::string ddl =
      table.ddl("k STRING, f ROW<x STRING, y STRING>, g ROW<n SMALLINT>, missing ROW<n INT>",
                ", 'connector' = 'hbase-2.6'");
  const SqlSettings settings =
      GENERATE(SqlSettings{{"weir.batch.max-rows", "1"}},
               SqlSettings{{"execution.runtime-mode", "batch"}, {"parallelism.default", "2"}});
  const auto rows = [&](const std::string& query) { return run_sql(ddl + query + ";", settings).table(); };

  CHECK(rows("SELECT k FROM t") == Lines{"a", "b", "c", "d", "e"});
  CHECK(rows("SELECT COUNT(*) FROM t") == Lines{"5"});
  CHECK(rows("SELECT k, f.x FROM t") == Lines{"a,1", "b,", "e,"});
  CHECK(rows("SELECT k FROM t WHERE k > 'a' AND k <= 'd'") == Lines{"b", "c", "d"});
  CHECK(rows("SELECT k FROM t WHERE k >= 'd' AND k < 'b'").empty());
  CHECK(rows("SELECT k FROM t LIMIT 1").size() == 1);
  // The row `c` could not be read.
  CHECK(rows("SELECT g.n FROM t WHERE k < 'c'") == Lines{"7"});
  CHECK(rows("SELECT g.n FROM t WHERE k = 'b'") == Lines{"7"});
  CHECK_THAT(sql_error(ddl + "SELECT g FROM t;"),
             Contains("row 'c': the column `g.n` is SMALLINT, but the server has 'text'"));
  CHECK_THAT(sql_error(ddl + "SELECT missing FROM t;"), Contains("NoSuchColumnFamilyException"));
}

TEST_CASE("a row that is larger than a reply comes whole, and a key may be as long as HBase allows",
          "[hbase]") {
  const HBaseTable table{"f"};
  const std::string ddl = table.ddl("k STRING, f ROW<a STRING, b STRING, c STRING>");
  run_sql(ddl +
          "INSERT INTO t SELECT k, ROW(v, v, v) FROM (SELECT REPEAT(c, n) AS k, REPEAT(c, 1500000) AS v FROM "
          "(VALUES ('a', 1), ('b', 32767), ('c', 2)) AS v (c, n));");
  CHECK(run_sql(ddl + "SELECT CHAR_LENGTH(k), CHAR_LENGTH(f.a || f.b || f.c) FROM t;").changes ==
        Lines{"+I,1,4500000", "+I,32767,4500000", "+I,2,4500000"});
}

TEST_CASE("a lookup join asks HBase by row key", "[hbase]") {
  const HBaseTable table{R"(f \x00\x02)"};
  table.run("put", R"(\x00\x01/f/city/Oslo \x00\x02/f/city/Lima)");
  const std::string tables = table.ddl("id SMALLINT, f ROW<city STRING>", ", 'lookup.async' = 'true'") +
                             "CREATE VIEW orders AS SELECT *, PROCTIME() AS now FROM (VALUES (2), (3), "
                             "(65537), (1), (2)) AS v (shop);";
  const std::string join = " FROM orders o LEFT JOIN t FOR SYSTEM_TIME AS OF o.now s ON ";
  CHECK(run_sql(tables + "SELECT shop, s.f.city" + join + "s.id = o.shop;").changes ==
        Lines{"+I,2,Lima", "+I,3,", "+I,65537,", "+I,1,Oslo", "+I,2,Lima"});
  CHECK(run_sql(tables + "SELECT COUNT(s.id)" + join + "s.id = o.shop;").table() == Lines{"3"});
  CHECK_THAT(sql_error(tables + "SELECT shop" + join + "s.f.city = 'Oslo';"),
             Contains("an equality on `id`"));
}

TEST_CASE("a delete leaves no older version showing, and spares other columns", "[hbase]") {
  const HBaseTable table{"f"};
  table.run("put", "x/f/a/oldest x/f/other/kept");
  table.run("put", "x/f/a/older");
  const TemporaryFolder folder;
  run_sql(changes_table(folder, {"+I,x,1,2", "+I,y,3,-", "-D,x,1,2"}) +
          table.ddl("k STRING, f ROW<a STRING, b STRING>", ", 'null-string-literal' = 'none'") +
          "INSERT INTO t SELECT k, ROW(a, b) FROM changes;");
  CHECK(table.cells() == Lines{"x/f/other/kept", "y/f/a/3", "y/f/b/none"});
}

TEST_CASE("rows without their NULLs add up, wherever a flush ends", "[hbase]") {
  const HBaseTable table{"f"};
  const TemporaryFolder folder;
  run_sql(changes_table(folder, {"+I,x,1,-", "+U,x,-,2", "+I,y,3,4", "-D,y,3,4", "+I,y,-,5", "+I,z,-,-"}) +
              table.ddl("k STRING, f ROW<a STRING, b STRING>",
                        ", 'sink.ignore-null-value' = 'true', 'sink.buffer-flush.max-rows' = '1'") +
              "INSERT INTO t SELECT k, ROW(a, b) FROM changes;",
          {{"weir.batch.max-rows", GENERATE("1", "100")}});
  CHECK(table.cells() == Lines{"x/f/a/1", "x/f/b/2", "y/f/b/5"});
}

TEST_CASE("metadata gives cells their timestamp and their time to live", "[hbase]") {
  const HBaseTable table{"f"};
  const std::string insert =
      table.ddl(
          "k STRING, f ROW<v STRING>, ttl BIGINT METADATA, at_ TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'") +
      "INSERT INTO t SELECT k, ROW(v), ttl, TO_TIMESTAMP_LTZ(at_, 3) FROM (VALUES ";
  run_sql(
      insert +
      "('a', 'newer', 9000000000000, 20), ('a', 'older', 9000000000000, 10), ('b', 'expired', 1000, 30)) AS "
      "v (k, v, ttl, at_);");
  CHECK(table.cells() == Lines{"a/f/v/newer"});
  CHECK(table.run("times") == Lines{"20"});
  CHECK_THAT(sql_error(insert + "('a', 'b', 1, CAST(NULL AS INT))) AS v (k, v, ttl, at_);"),
             Contains("'timestamp' cannot be NULL"));
}

TEST_CASE("what HBase cannot do is an error that names it", "[hbase]") {
  const HBaseTable table{"f"};
  const auto reading = [&](const std::string& columns, const std::string& options = "") {
    return sql_error(table.ddl(columns, options) + "SELECT * FROM t;");
  };
  const std::string columns = "k STRING, f ROW<v INT>";
  const auto writing = [&](const std::string& key, const std::string& options = "") {
    return sql_error(table.ddl(columns, options) + "INSERT INTO t SELECT " + key + ", ROW(1);");
  };
  CHECK_THAT(reading("k STRING, v INT"), Contains("one column that is no ROW"));
  CHECK_THAT(reading("k STRING, f ROW<v INT> PRIMARY KEY NOT ENFORCED"),
             Contains("only be its row key, `k`"));
  CHECK_THAT(reading("k STRING, f ROW<v ARRAY<INT>>"), Contains("no encoding for the column `f.v`"));
  CHECK_THAT(reading("k TIMESTAMP(6), f ROW<v INT>"), Contains("precision of at most 3"));
  CHECK_THAT(reading(columns, ", 'table-name' = 'a,b'"), Contains("expected `name` or `namespace:name`"));
  CHECK_THAT(reading(columns, ", 'zookeeper.quorum' = ''"), Contains("expected `host` or `host:port`"));
  CHECK_THAT(reading(columns, ", 'zookeeper.znode.parent' = '/elsewhere'"),
             Contains("'/elsewhere/meta-region-server'"));
  CHECK_THAT(reading(columns, ", 'properties.hbase.security.authentication' = 'kerberos'"),
             Contains("simple"));
  CHECK_THAT(writing("''"), Contains("1 to 32767 bytes"));
  CHECK_THAT(writing("CAST(NULL AS STRING)"), Contains("`k` is NULL"));
  // The name is the start of this table's.
  CHECK_THAT(writing("'a'", ", 'table-name' = 't'"), Contains("table 't': it does not exist"));
  CHECK_THAT(sql_error(table.ddl("k STRING, g ROW<v INT>") + "INSERT INTO t SELECT 'a', ROW(1);"),
             Contains("NoSuchColumnFamilyException"));

  const ClosedPort port;
  const std::string quorum = ", 'zookeeper.quorum' = '" + port.address();
  CHECK_THAT(writing("'a'", quorum + "'"), Contains("ZooKeeper at " + port.address() + " does not answer"));
  CHECK(writing("'a'", quorum + ", " + server_address("hbase") + "', 'properties.hbase.client.pause' = '5'")
            .empty());

  CHECK_THAT(reading("k STRING, f ROW<w INT NOT NULL, v INT>"),
             Contains("`f.w` is INT NOT NULL, but the server has NULL"));
  table.run("put", R"(b/f/s/\xFF)");
  CHECK_THAT(reading("k STRING, f ROW<s STRING>"), Contains("not UTF-8"));
  table.run("disable");
  CHECK_THAT(reading(columns), Contains("it is disabled"));
}

TEST_CASE("the examples go from Kafka through GROUP BY to HBase, and read it in both modes", "[hbase]") {
  const HBaseTable table{"sales"};
  const auto example = [&](const std::string& name) {
    const std::string script = read_file(project_path("examples/" + name));
    return replaced(replaced(script, "= 'totals'", "= '" + table.name() + "'"), "localhost:2181",
                    server_address("hbase"));
  };
  const KafkaTopic topic;
  topic.send({{"1,Oslo,12.50"}, {"2,Rome,3.25"}, {"3,Oslo,0.25"}});
  run_sql(replaced(replaced(example("kafka_to_hbase.sql"), "localhost:9092", KafkaTopic::broker()),
                   "'orders'", "'" + topic.name() + "', 'scan.bounded.mode' = 'latest-offset'"));
  CHECK(table.cells() == Lines{R"(Oslo/sales/orders/\x00\x00\x00\x00\x00\x00\x00\x02)",
                               R"(Oslo/sales/revenue/\x00\x00\x00\x02\x04\xFB)",
                               R"(Rome/sales/orders/\x00\x00\x00\x00\x00\x00\x00\x01)",
                               R"(Rome/sales/revenue/\x00\x00\x00\x02\x01E)"});
  CHECK(run_sql(example("hbase_source.sql")).changes ==
        Lines{"+I,1,2,12.75", "-U,1,2,12.75", "+U,2,3,16.00"});
  CHECK(run_sql(example("hbase_source.sql"), {{"execution.runtime-mode", "batch"}}).changes ==
        Lines{"+I,2,3,16.00"});
}

}  // namespace weir::test
