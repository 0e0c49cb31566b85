#include "sinks/kudu.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "sources/kudu/kudu.hpp"
#include "tests/connectors/database.hpp"
#include "tests/connectors/java_tables.hpp"
#include "tests/connectors/servers.hpp"
#include "tests/support/changelog.hpp"
#include "tests/support/server_control.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

constexpr const char* pairs = "k BIGINT PRIMARY KEY NOT ENFORCED, v STRING";

/// A table of Kudu's, which the first script to use it creates.
class KuduTable : public JavaTables {
public:
  explicit KuduTable(std::string name) : JavaTables{jvm::Program::kudu}, name_{std::move(name)} {}

  std::string table(std::string_view columns, std::string_view more_options = "") const {
    return table_t(
        columns,
        fmt::format("'connector' = 'kudu', 'masters' = '{}', 'table-name' = '{}', 'replicas' = '1'{}",
                    server_address("kudu"), name_, more_options));
  }

  /// Of `pairs`.
  TableSpec spec() const {
    return {.name = name_,
            .columns = {{"k", Type::bigint()}, {"v", Type::string()}},
            .primary_key = {0},
            .options = {{"masters", server_address("kudu")}},
            .settings = settings()};
  }

private:
  std::string name_;
};

}  // namespace

TEST_CASE("every type goes to Kudu and comes back, and finds its row", "[kudu]") {
  const KuduTable kudu{"types"};
  const std::string ddl = kudu.table(
      "b BOOLEAN, t TINYINT, i INT, h SMALLINT, l BIGINT, n DECIMAL(38, 3), f FLOAT, d DOUBLE, c CHAR(2), s "
      "STRING, "
      "y BYTES, da DATE, ti TIME, ts TIMESTAMP(6), tz TIMESTAMP_LTZ(3), PRIMARY KEY (i) NOT ENFORCED");
  const std::string values = R"(
      SELECT TRUE, CAST(-128 AS TINYINT), 7, CAST(300 AS SMALLINT), 9223372036854775807,
             -12345678901234567890123456789012345.678, CAST(1.2345678 AS FLOAT), 1.0000000000000002E300, 'ab',
             REPEAT('ø 😀', 500), x'00ff5c27', DATE '1582-10-04', TIME '23:59:58',
             TIMESTAMP '1969-02-28 13:45:56.123456', TO_TIMESTAMP_LTZ(-1, 3);)";
  const SqlSettings oslo{{"table.local-time-zone", "Europe/Oslo"}};
  CHECK(kudu.run(ddl + "INSERT INTO t" + values + "INSERT INTO t (i) VALUES (8); SELECT * FROM t;", oslo)
            .table() == Lines{",,8,,,,,,,,,,,,", run_sql(values, oslo).table().front()});
  CHECK(
      kudu.run(ddl +
                   "SELECT b.i FROM (SELECT *, PROCTIME() AS now FROM t) a JOIN t FOR SYSTEM_TIME AS OF "
                   "a.now b "
                   "ON a.b = b.b AND a.t = b.t AND a.h = b.h AND a.l = b.l AND a.n = b.n AND a.f = b.f AND "
                   "a.d = b.d AND a.c = b.c AND a.s = b.s AND a.y = b.y AND a.da = b.da AND a.ti = b.ti AND "
                   "a.ts = b.ts AND a.tz = b.tz;",
               oslo)
          .table() == Lines{"7"});
  CHECK(kudu.run(ddl + "SELECT i FROM t WHERE t < 0 AND h = 300 AND l > 1 AND n < 0.5 AND s > 'z' AND i < "
                       "10000000000 "
                       "AND da = DATE '1582-10-04' AND ts = TIMESTAMP '1969-02-28 13:45:56.123456';",
                 oslo)
            .table() == Lines{"7"});
  // Kudu holds more digits than these are read with.
  CHECK(kudu.run(kudu.table("n DECIMAL(38, 1), ts TIMESTAMP(0)") +
                     "SELECT COUNT(*) FROM t WHERE ts <= TIMESTAMP '1969-02-28 13:45:56' AND "
                     "n = -12345678901234567890123456789012345.7;",
                 oslo)
            .table() == Lines{"1"});
}

TEST_CASE("a keyed table in Kudu ends equal to the batch answer", "[kudu]") {
  const KuduTable kudu{"histogram"};
  const std::string ddl =
      kudu.table("members BIGINT, size BIGINT, odd BIGINT, PRIMARY KEY (odd, size) NOT ENFORCED",
                 ", 'hash-columns' = 'size', 'hash-partitions' = '2', 'sink.max-buffer-size' = '100', "
                 "'sink.flush-mode' = 'AUTO_FLUSH_SYNC', 'sink.flush-interval' = '2s', "
                 "'sink.ignore-not-found' = 'false', "
                 "'sink.ignore-duplicate' = 'true'");
  CHECK(kudu.run(numbers(3000) + ddl +
                     "INSERT INTO t SELECT COUNT(*), size, MOD(size, 2) FROM (SELECT COUNT(*) AS size FROM "
                     "numbers "
                     "GROUP BY MOD(n, 7)) GROUP BY size; SELECT * FROM t;",
                 {{"weir.batch.max-rows", "50"}, {"parallelism.default", "2"}})
            .table() == Lines{"3,428,0", "4,429,1"});
  // Each mix of these values has a row, but only one key does.
  CHECK(
      kudu.run(ddl +
               "SELECT members FROM (SELECT *, PROCTIME() AS now FROM (VALUES (428, 1), (429, 0), (429, 1)) "
               "AS v (a, b)) JOIN t FOR SYSTEM_TIME AS OF now ON size = a AND odd = b;")
          .table() == Lines{"4"});
}

TEST_CASE("Kudu is scanned tablet by tablet, for what the query needs", "[kudu]") {
  const KuduTable kudu{"scanned"};
  const std::string columns = "k BIGINT PRIMARY KEY NOT ENFORCED, v STRING, n INT, ts TIMESTAMP(3)";
  kudu.run(
      numbers(50'000) + kudu.table(columns) +
      "INSERT INTO t SELECT n, REPEAT('x', 100), n, TIMESTAMPADD(SECOND, n, TIMESTAMP '2024-01-01 00:00:00') "
      "FROM numbers;");
  const auto answer = [&](const std::string& script) {
    return kudu.run(script, {{"execution.runtime-mode", "batch"}, {"parallelism.default", "2"}}).table();
  };
  CHECK(answer(kudu.table(columns) + "SELECT COUNT(*), SUM(k), MIN(CHAR_LENGTH(v)) FROM t;") ==
        Lines{"50000,1250025000,100"});
  CHECK(answer(kudu.table(columns, ", 'scan.row-size' = '5000'") + "SELECT COUNT(*) FROM t;") ==
        Lines{"15000"});
  CHECK(answer(kudu.table(columns) + "SELECT COUNT(*) FROM t WHERE k > 9 AND k < 3;") == Lines{"0"});
  CHECK(kudu.run(kudu.table(columns) + "SELECT v FROM t LIMIT 1;").changes.size() == 1);
  // With event time, one reader has all tablets open.
  CHECK(kudu.run(kudu.table(columns + ", WATERMARK FOR ts AS ts") +
                 "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' DAY)) "
                 "GROUP BY window_start, window_end;")
            .table() == Lines{"50000"});

  // Only the rows that pass are asked for: TINYINT could not hold the others.
  const std::string narrow = kudu.table("k BIGINT, n TINYINT, ts TIMESTAMP(3)");
  CHECK(answer(narrow + "SELECT n FROM t WHERE k = 5;") == Lines{"5"});
  CHECK(answer(narrow + "SELECT n FROM t WHERE ts < TIMESTAMP '2024-01-01 00:00:03';") == Lines{"1", "2"});
  CHECK_THAT(kudu.error(narrow + "SELECT n FROM t;"),
             Contains("the column `n` is TINYINT, but the server has"));
}

TEST_CASE("a scan of Kudu resumes after its last key, even if that row has gone", "[kudu]") {
  const KuduTable kudu{"resumed"};
  kudu.run(numbers(40) + kudu.table(pairs) + "INSERT INTO t SELECT n, 'v' FROM numbers;");
  const Source source = kudu_source(kudu.machine(), kudu.spec()).scan({});
  Split split = source.make_enumerator({})->discover(SplitEnumerator::Round::first).front();
  const auto reader = source.make_reader({.max_rows = 2});
  const auto tablet = reader->open(split);
  const Chunk first = tablet->fetch().value();
  const std::string second = text_of(tablet->fetch()->decode());
  const std::string first_rows = text_of(first.decode());
  split.position = first.position;
  CHECK(text_of(reader->open(split)->fetch()->decode()) == second);

  const auto writer = kudu_sink(kudu.machine(), kudu.spec()).write({}).make_writer({});
  writer->write(changelog({Type::bigint(), Type::string()}, replaced(first_rows, "+I", "-D")));
  writer->prepare();
  CHECK(text_of(reader->open(split)->fetch()->decode()) == second);
  CHECK_THROWS_WITH(reader->open({"gone"}), Contains("no longer has the tablet gone"));
}

TEST_CASE("a writer outlives a restart of Kudu, and can undo what it wrote", "[kudu]") {
  const KuduTable kudu{"undone"};
  kudu.run(kudu.table(pairs) + "INSERT INTO t VALUES (1, 'a'), (2, CAST(NULL AS STRING)), (4, 'd');");
  const auto rows = [&] { return kudu.run(kudu.table(pairs) + "SELECT * FROM t;").table(); };
  std::string record;
  const auto writer = kudu_sink(kudu.machine(), kudu.spec())
                          .write({.changes = ChangeSet::upserts()})
                          .make_writer({.notify = [](const std::string&) {}});
  writer->use_checkpoints({.log_undo = [&](std::string_view logged) { record = logged; }});
  restart_server("kudu");

  writer->write(changelog({Type::bigint(), Type::string()}, "-D 1 a | +U 2 x | +I 3 y | -D 5 z"));
  writer->prepare();
  CHECK(rows() == Lines{"2,x", "3,y", "4,d"});
  writer->undo(record);
  CHECK(rows() == Lines{"1,a", "2,", "4,d"});
}

TEST_CASE("a flush may be larger than a message to Kudu", "[kudu]") {
  const KuduTable kudu{"large"};
  const std::string table = kudu.table("k INT PRIMARY KEY NOT ENFORCED, v STRING",
                                       ", 'hash-partitions' = '2', 'sink.max-retries' = '0'");
  CHECK(kudu.error(table + R"(
      CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'fields.n.kind' = 'sequence',
        'fields.n.start' = '1', 'fields.n.end' = '2000', 'rows-per-second' = '1000000');
      SET 'parallelism.default' = '1';
      INSERT INTO t SELECT n, REPEAT('x', 60000) FROM numbers;)")
            .empty());
  CHECK(kudu.run(table + "SELECT COUNT(*) FROM t;").table() == Lines{"2000"});
}

TEST_CASE("no value turns into another on its way to Kudu", "[kudu]") {
  const KuduTable kudu{"exact"};
  const std::string key = "k INT PRIMARY KEY NOT ENFORCED, ";
  CHECK_THAT(
      kudu.error(kudu.table(key + "d DATE, f FLOAT") + "INSERT INTO t (k, d) VALUES (1, DATE '1582-10-10');"),
      Contains("has no day 1582-10-10"));
  CHECK_THAT(kudu.error(kudu.table(key + "f DOUBLE") + "INSERT INTO t VALUES (1, 1E300);"),
             Contains("`f` is FLOAT on the server, and cannot hold"));
}

TEST_CASE("what Kudu cannot do is an error that names it", "[kudu]") {
  const KuduTable kudu{"refusing"};
  const auto error = [&](std::string_view columns, const std::string& values, std::string_view options = "") {
    return kudu.error(kudu.table(columns, options) + "INSERT INTO t " + values + ';');
  };
  const std::string key = "k INT PRIMARY KEY NOT ENFORCED, ";
  CHECK_THAT(error("k INT", "VALUES (1)"),
             Contains("there is no table `refusing`") && Contains(server_address("kudu")));
  CHECK_THAT(error(key + "v STRING", "VALUES (1, 'a')", ", 'replicas' = '3'"),
             Contains("not enough live tablet servers"));
  CHECK_THAT(error(key + "v STRING", "VALUES (1, 'a')", ", 'hash-columns' = 'v'"),
             Contains("not in the primary key"));
  CHECK_THAT(error(key + "v ARRAY<INT>", "SELECT 1, ARRAY[1]"),
             Contains("Kudu has no type for the column `v`"));
  CHECK(error(key + "v STRING NOT NULL, d DECIMAL(3, 1)", "VALUES (1, 'a', 1)").empty());

  CHECK(error("k INT, v STRING", "VALUES (1, 'b')").empty());
  CHECK_THAT(error("k INT, v STRING", "SELECT MAX(k), 'a' FROM t"), Contains("only accepts inserts"));
  CHECK_THAT(error("k INT, v INT", "VALUES (1, 1)"), Contains("`v` is INT, but STRING on the server"));
  CHECK_THAT(error("k INT, V STRING", "VALUES (1, 'a')"), Contains("has no column `V`"));
  CHECK_THAT(error("k INT, v STRING PRIMARY KEY NOT ENFORCED", "VALUES (1, 'a')"),
             Contains("must be that of the table"));
  CHECK_THAT(error("k BIGINT, v STRING", "VALUES (3000000000, 'a')"), Contains("cannot hold '3000000000'"));
  CHECK_THAT(error("k INT, v STRING, d DECIMAL(3, 2)", "VALUES (1, 'a', 1.25)"),
             Contains("cannot hold '1.25'"));
  CHECK_THAT(error("k INT, v STRING", "(k) VALUES (1)"), Contains("cannot hold NULL"));
  CHECK_THAT(error("k INT", "VALUES (2)"), Contains("required column"));
  CHECK_THAT(error("k INT, v STRING", "SELECT 1, REPEAT('x', 70000)"), Contains("too large"));
  CHECK(kudu.run(kudu.table("k INT, v STRING, d DECIMAL(3, 1)") + "SELECT * FROM t;").table() ==
        Lines{"1,b,1.0"});

  const ClosedPort port;
  CHECK_THAT(error("k INT", "VALUES (1)",
                   ", 'sink.operation-timeout' = '1 s', 'masters' = '" + port.address() + "'"),
             Contains("Kudu at " + port.address()));
  const std::string scan = kudu.table("k INT") + "SELECT * FROM t;";
  CHECK_THAT(sql_error(scan), Contains("needs Kudu's Java client") && Contains("ADD JAR"));
  CHECK_THAT(sql_error("ADD JAR 'other.jar';" + scan),
             Contains("org.apache.kudu does not exist") && Contains("there is no jar at 'other.jar'"));
}

}  // namespace weir::test
