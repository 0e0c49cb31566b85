#include "sinks/jdbc.hpp"

#include <csignal>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "clients/jdbc/url.hpp"
#include "sources/jdbc/jdbc.hpp"
#include "tests/connectors/database.hpp"
#include "tests/connectors/servers.hpp"
#include "tests/support/changelog.hpp"
#include "tests/support/files.hpp"

namespace weir::test {
namespace {

using Catch::Contains;
using enum Database::Kind;

TableSpec pairs_spec(const Database& database) {
  return {.name = "t",
          .columns = {{"k", Type::bigint()}, {"v", Type::string()}},
          .primary_key = {0},
          .options = {{"url", database.url() + "?user=weir&password=weir"}, {"table-name", "t"}}};
}

}  // namespace

TEST_CASE("every type is stored as the server's own, and read back", "[jdbc]") {
  Database database{GENERATE(mariadb, postgres)};
  const bool pg = database.is_postgres();
  database.create(
      "t", fmt::format("b BOOLEAN, t SMALLINT, i INT, l BIGINT, n DECIMAL(38, 3), f {}, d DOUBLE PRECISION, "
                       "c CHAR(2), s TEXT, y {}, da DATE, ti TIME, ts {}(6)",
                       pg ? "REAL" : "FLOAT", pg ? "BYTEA" : "BLOB", pg ? "TIMESTAMP" : "DATETIME"));
  const std::string ddl = table_t(
      "b BOOLEAN, t TINYINT, i INT, l BIGINT, n DECIMAL(38, 3), f FLOAT, d DOUBLE, c CHAR(2), s STRING, y "
      "BYTES, "
      "da DATE, ti TIME, ts TIMESTAMP(6)",
      database.options("t"));
  const std::string values = R"(
      SELECT TRUE, CAST(-128 AS TINYINT), 7, 9223372036854775807, -12345678901234567890123456789012345.678,
             CAST(1.2345678 AS FLOAT), 1.0000000000000002E300, 'ab', REPEAT('ø''); \? $1 😀', 500), x'00ff5c27',
             DATE '1582-10-04', TIME '23:59:58', TIMESTAMP '2024-02-29 13:45:56.123456')";
  const SqlSettings oslo{{"table.local-time-zone", "Europe/Oslo"}};
  run_sql(ddl + "INSERT INTO t" + values + "; INSERT INTO t (i) VALUES (8);", oslo);

  CHECK(database.rows(fmt::format(
            "SELECT i FROM t WHERE b AND t = -128 AND l = 9223372036854775807 AND CHAR_LENGTH(s) = 6000 AND "
            "y = {} AND "
            "n = -12345678901234567890123456789012345.678 AND da = '1582-10-04' AND ti = '23:59:58' AND "
            "ts = '2024-02-29 13:45:56.123456'",
            pg ? "'\\x00ff5c27'" : "x'00ff5c27'")) == Lines{"7"});
  CHECK(run_sql(ddl + "SELECT * FROM t;", oslo).table() ==
        Lines{",,8,,,,,,,,,,", run_sql(values + ";").table().front()});

  const std::string by_every_column =
      "SELECT b.i FROM (SELECT *, PROCTIME() AS now FROM t) a JOIN t FOR SYSTEM_TIME AS OF a.now b ON a.b = "
      "b.b AND "
      "a.t = b.t AND a.l = b.l AND a.n = b.n AND a.f = b.f AND a.d = b.d AND a.c = b.c AND a.s = b.s AND "
      "a.y = b.y AND a.da = b.da AND a.ti = b.ti AND a.ts = b.ts;";
  CHECK(run_sql(ddl + by_every_column, oslo).table() == Lines{"7"});
}

TEST_CASE("MySQL's own types widen as in Flink", "[jdbc]") {
  Database database{mariadb};
  database.create(
      "t", "u INT UNSIGNED, w BIGINT UNSIGNED, b BIT(1), f TINYINT(1), e ENUM('x', 'y'), ts TIMESTAMP(3)",
      "(4294967295, 18446744073709551615, 1, 2, 'y', '2024-01-02 03:04:05.678')");
  CHECK(run_sql(table_t("u BIGINT, w DECIMAL(20, 0), b BOOLEAN, f BOOLEAN, e STRING, ts TIMESTAMP(3)",
                        database.options("t")) +
                "SELECT * FROM t;")
            .table() == Lines{"4294967295,18446744073709551615,TRUE,TRUE,y,2024-01-02 03:04:05.678"});
  CHECK_THAT(sql_error(table_t("u INT", database.options("t")) + "SELECT * FROM t;"),
             Contains("the column `u` is INT, but the server has '4294967295'"));
  CHECK_THAT(sql_error(table_t("ts TIMESTAMP_LTZ(3)", database.options("t")) + "SELECT * FROM t;"),
             Contains("MySQL has no type for the column `ts`"));
}

TEST_CASE("a URL decides about MySQL's zero dates", "[jdbc]") {
  Database database{mariadb};
  database.create("t", "d DATE, ts DATETIME, s TEXT", "('0000-00-00', '0000-00-00 00:00:00', '0000-00-00')");
  const auto script = [&](const std::string& parameters) {
    return table_t("d DATE, ts TIMESTAMP(3), s STRING",
                   database.options("t") + ", 'url' = '" + database.url() + parameters + "'") +
           "SELECT * FROM t;";
  };
  CHECK(run_sql(script("?zeroDateTimeBehavior=convertToNull&useLegacyDatetimeCode=false")).table() ==
        Lines{",,0000-00-00"});
  CHECK_THAT(sql_error(script("?zeroDateTimeBehavior=exception")), Contains("the server has '0000-00-00'"));
}

TEST_CASE("PostgreSQL has arrays, instants and schemas", "[jdbc]") {
  Database database{postgres};
  database.execute("CREATE SCHEMA IF NOT EXISTS other");
  database.create(R"(other."T")", "words TEXT[], grid INT[][], instant TIMESTAMPTZ, reading TIMESTAMPTZ");
  const std::string ddl =
      table_t("Words ARRAY<STRING>, grid ARRAY<ARRAY<INT>>, instant TIMESTAMP_LTZ(3), reading TIMESTAMP(3)",
              database.options(R"(Other."T")"));
  const std::string values = R"(
      SELECT ARRAY['a,"b\', 'NULL', CAST(NULL AS STRING), '', '{'], ARRAY[ARRAY[1, 2], ARRAY[3, 4]],
             TO_TIMESTAMP_LTZ(0, 3), TIMESTAMP '2024-07-01 12:00:00.001';)";
  const SqlSettings oslo{{"table.local-time-zone", "Europe/Oslo"}};
  run_sql(ddl + "INSERT INTO t" + values, oslo);
  CHECK(
      database.rows(
          R"(SELECT words[1], words[2] IS NULL, words[3] IS NULL, grid[2][1], instant, reading FROM other."T")") ==
      Lines{R"(a,"b\|f|t|3|1970-01-01 00:00:00+00|2024-07-01 10:00:00.001+00)"});
  CHECK(run_sql(ddl + "SELECT * FROM t;", oslo).table() == run_sql(values, oslo).table());
  CHECK(run_sql(table_t("grid ARRAY<ARRAY<INT>>", database.options(R"("T")") + ", 'url' = '" +
                                                      database.url() + "?currentSchema=other'") +
                "SELECT grid[1][2] FROM t;")
            .table() == Lines{"2"});
  CHECK_THAT(sql_error(ddl + "INSERT INTO t (Words) SELECT ARRAY['a' || CHR(0)];"),
             Contains("zero character"));
}

TEST_CASE("PostgreSQL converts and checks each value by its own column", "[jdbc]") {
  Database database{postgres};
  database.execute("DROP DOMAIN IF EXISTS code CASCADE");
  database.execute("CREATE DOMAIN code AS VARCHAR(2)");
  database.create("t", "n INT, s TEXT, j JSONB, c CHAR(3), d code");
  const std::string ddl =
      table_t("n DECIMAL(3, 1), s STRING, j STRING, c STRING, d STRING", database.options("t"));
  run_sql(ddl + R"(INSERT INTO t VALUES (CAST(NULL AS DECIMAL(3, 1)), 'NULL', '{"a":[1]}', 'abc', 'ab'),
                                        (1.6, ' {"\,} ', 'null', '', ''), (3.0, CAST(NULL AS STRING), '1', 'a', 'a');)");
  CHECK(database.rows("SELECT n, s IS NULL, s, j, c, d FROM t") ==
        Lines{R"(2|f| {"\,} |null|   |)", "3|t|NULL|1|a  |a", R"(NULL|f|NULL|{"a": [1]}|abc|ab)"});
  CHECK_THAT(sql_error(ddl + "INSERT INTO t (c) VALUES ('abcd');"), Contains("too long"));
  CHECK_THAT(sql_error(ddl + "INSERT INTO t (d) VALUES ('abc');"), Contains("too long"));
  CHECK_THAT(sql_error(ddl + "INSERT INTO t (s) SELECT 'a' || CHR(0);"), Contains("zero character in 'a"));
}

TEST_CASE("names are quoted", "[jdbc]") {
  Database database{GENERATE(mariadb, postgres)};
  const bool pg = database.is_postgres();
  database.create(pg ? R"("a b;`""")" : R"(`a b;``"`)", pg ? R"("select" INT PRIMARY KEY, "x`"" ?" INT)"
                                                           : R"(`select` INT PRIMARY KEY, `x``" ?` INT)");
  CHECK(run_sql(
            table_t(R"(`select` INT PRIMARY KEY NOT ENFORCED, `x``" ?` INT)", database.options(R"(a b;`")")) +
            "INSERT INTO t VALUES (1, 2); SELECT * FROM t WHERE `select` = 1;")
            .table() == Lines{"1,2"});
}

TEST_CASE("a keyed table ends equal to the batch answer", "[jdbc]") {
  Database database{GENERATE(mariadb, postgres)};
  database.create("t", "size BIGINT, odd BIGINT, members BIGINT, PRIMARY KEY (size, odd)");
  run_sql(numbers(3000) +
              table_t("size BIGINT, odd BIGINT, members BIGINT, PRIMARY KEY (size, odd) NOT ENFORCED",
                      database.options("t") + ", 'sink.buffer-flush.max-rows' = '100'") +
              "INSERT INTO t SELECT size, MOD(size, 2), COUNT(*) FROM (SELECT COUNT(*) AS size FROM numbers "
              "GROUP BY MOD(n, 7)) GROUP BY size;",
          {{"weir.batch.max-rows", "50"}, {"parallelism.default", "2"}});
  CHECK(database.rows("SELECT * FROM t") == Lines{"428|0|3", "429|1|4"});
}

TEST_CASE("rows are appended, and scanned in ranges", "[jdbc]") {
  Database database{GENERATE(mariadb, postgres)};
  database.create("t", "n INT, half DECIMAL(8, 1)");
  const std::string columns = "n INT, half DECIMAL(8, 1), missing INT";
  run_sql(numbers(10'000) + table_t("n INT, half DECIMAL(8, 1)", database.options("t")) +
          "INSERT INTO t SELECT MOD(n, 10), n * 0.5 FROM numbers;");
  CHECK(database.rows("SELECT COUNT(*), SUM(n) FROM t") == Lines{"10000|45000"});

  const SqlSettings batch{{"execution.runtime-mode", "batch"}, {"parallelism.default", "2"}};
  const std::string whole = table_t(columns, database.options("t"));
  const std::string ranges =
      table_t(columns, database.options("t") +
                           ", 'scan.partition.column' = 'half', 'scan.partition.num' = '3', "
                           "'scan.partition.lower-bound' = '1', 'scan.partition.upper-bound' = '100'");
  CHECK(run_sql(whole + "SELECT COUNT(*) FROM t;", batch).table() == Lines{"10000"});
  CHECK(run_sql(ranges + "SELECT COUNT(*), MAX(half) FROM t;", batch).table() == Lines{"199,100.0"});
  CHECK(run_sql(ranges + "SELECT COUNT(*) FROM t WHERE n >= 8 AND 9 > n;", batch).table() == Lines{"20"});
  CHECK(run_sql(whole + "SELECT n FROM t LIMIT 1;").changes.size() == 1);

  // Only what is read is asked for, and only the rows that pass: TINYINT could not hold the others.
  CHECK_THAT(sql_error(whole + "SELECT missing FROM t;"), Contains("missing"));
  database.create("t", "n INT, v INT", "(1, 1), (2, 1000)");
  CHECK(
      run_sql(table_t("n INT, v TINYINT", database.options("t")) + "SELECT v FROM t WHERE n < 2;").table() ==
      Lines{"1"});
}

TEST_CASE("a scan resumes only over the rows that it had read", "[jdbc]") {
  Database database{GENERATE(mariadb, postgres)};
  database.create("t", "k BIGINT PRIMARY KEY, v TEXT", "(1, 'a'), (2, 'b'), (3, 'c')");
  const Source source = jdbc_source({}, pairs_spec(database)).scan({});
  const auto reader = source.make_reader({.max_rows = 2});
  Split split = source.make_enumerator({})->discover(SplitEnumerator::Round::first).front();
  split.position = reader->open(split)->fetch()->position;
  CHECK(text_of(reader->open(split)->fetch()->decode()) == "+I 3 c");
  database.execute("DELETE FROM t WHERE k = 1");
  CHECK_THROWS_WITH(reader->open(split)->fetch(), Contains("cannot resume"));
}

TEST_CASE("a writer outlives its connection, and can undo what it wrote", "[jdbc]") {
  Database database{GENERATE(mariadb, postgres)};
  // The server spells the key with a fraction, which no BIGINT has.
  database.create("t", "k DECIMAL(20, 1) PRIMARY KEY, v TEXT",
                  "(9007199254740992, 'a'), (9007199254740993, 'b'), (2, NULL)");
  const Lines before = database.rows("SELECT * FROM t");
  Lines notices;
  std::string record;
  const auto writer =
      jdbc_sink({}, pairs_spec(database))
          .write({.changes = ChangeSet::upserts()})
          .make_writer({.notify = [&](std::string text) { notices.push_back(std::move(text)); }});
  writer->use_checkpoints({.log_undo = [&](std::string_view logged) { record = logged; }});
  // The runtime would call the writer on a thread that blocks this signal.
  const auto disposition = std::signal(SIGPIPE, SIG_IGN);
  database.drop_other_connections();

  writer->write(changelog({Type::bigint(), Type::string()}, "-D 9007199254740993 b | +U 2 x | +I 3 y"));
  writer->prepare();
  std::signal(SIGPIPE, disposition);
  CHECK(database.rows("SELECT * FROM t") == Lines{"2.0|x", "3.0|y", "9007199254740992.0|a"});
  REQUIRE(notices.size() == 1);
  CHECK_THAT(notices.front(), Contains("trying again (1 of 15)"));
  writer->undo(record);
  CHECK(database.rows("SELECT * FROM t") == before);
}

TEST_CASE("a writer outlives a change of its table", "[jdbc]") {
  Database database{GENERATE(mariadb, postgres)};
  database.create("t", "k BIGINT PRIMARY KEY, v VARCHAR(1)");
  const auto writer = jdbc_sink({}, pairs_spec(database))
                          .write({.changes = ChangeSet::upserts()})
                          .make_writer({.notify = [](const std::string&) {}});
  writer->use_checkpoints({.log_undo = [](std::string_view) {}});
  const auto write = [&](const char* change) {
    writer->write(changelog({Type::bigint(), Type::string()}, change));
    writer->prepare();
  };
  write("+I 1 a");
  database.execute(database.is_postgres() ? "ALTER TABLE t ALTER v TYPE VARCHAR(9)"
                                          : "ALTER TABLE t MODIFY v VARCHAR(9)");
  write("+I 2 longer");
  CHECK(database.rows("SELECT * FROM t") == Lines{"1|a", "2|longer"});
}

TEST_CASE("a login is worth another try if the server is full, and not if it is wrong", "[jdbc]") {
  const Database database{GENERATE(mariadb, postgres)};
  const auto connect = [&](const std::string& rest_of_url) {
    const jdbc::Server server = jdbc::parse_url(database.url() + rest_of_url);
    return server.dialect->connect(server);
  };
  const auto cause_for = [&](const std::string& rest) { return cause_of_failure([&] { connect(rest); }); };
  const auto only_one = connect("?user=lone&password=weir");
  CHECK(cause_for("?user=lone&password=weir") == Error::Cause::environment);
  CHECK(cause_for("?user=weir&password=guess") == Error::Cause::input);
  CHECK(cause_for("?user=weir") == Error::Cause::input);
  CHECK(cause_for("_gone?user=weir&password=weir") == Error::Cause::input);
}

TEST_CASE("a row that MySQL would hang up on is refused", "[jdbc]") {
  Database database{mariadb};
  database.create("t", "s LONGTEXT");
  const auto error = [&](int size) {
    return sql_error(table_t("s STRING", database.options("t") + ", 'sink.max-retries' = '0'") +
                     fmt::format("INSERT INTO t SELECT REPEAT('x', {});", size));
  };
  CHECK(error(16'000'000).empty());
  CHECK_THAT(error(30'000'000), Contains("raise the server's `max_allowed_packet`, which is 16777216"));
}

TEST_CASE("what a database cannot do is an error that names it", "[jdbc]") {
  Database database{GENERATE(mariadb, postgres)};
  database.create("t", "s VARCHAR(2)");
  const auto error = [&](const std::string& options, const std::string& query = "VALUES ('a'), ('abc')") {
    return sql_error(table_t("s STRING", database.options("t") + options) + "INSERT INTO t " + query + ";");
  };
  const auto url = [](const std::string& text) { return ", 'url' = '" + text + "'"; };
  CHECK_THAT(error(""), Contains("too long") && Contains(database.address()));
  CHECK_THAT(error("", "SELECT MAX(s) FROM t"), Contains("only accepts inserts"));
  CHECK_THAT(error(", 'table-name' = 'nowhere'"), Contains("nowhere"));
  CHECK_THAT(error(", 'password' = 'hunter2'"), Contains("password") && !Contains("hunter2"));
  CHECK_THAT(error(", 'password' = '${env:WEIR_UNSET}'"), Contains("'WEIR_UNSET' is not set"));
  CHECK_THAT(error(url(database.url() + "?password=hunter2&odd=1")),
             Contains("'odd'") && !Contains("hunter2"));
  CHECK_THAT(error(url("jdbc:derby:memory:db")), Contains("needs a JDBC driver"));

  const ClosedPort port;
  const std::string scheme = database.is_postgres() ? "jdbc:postgresql://" : "jdbc:mariadb://";
  CHECK_THAT(error(url(scheme + port.address() + "/weir")), Contains("at " + port.address()));
  const std::string variable = database.is_postgres() ? "POSTGRES" : "MARIADB";
  CHECK(error(url(scheme + "${env:WEIR_TEST_" + variable + "}/weir"), "VALUES ('a')").empty());
}

TEST_CASE("a server that does not answer is given up on", "[jdbc]") {
  Database database{GENERATE(mariadb, postgres)};
  database.create("t", "n INT");
  database.execute("START TRANSACTION");
  database.execute(database.is_postgres() ? "LOCK TABLE t" : "LOCK TABLES t WRITE");
  const std::string options = database.options("t") + ", 'sink.max-retries' = '0', ";
  const auto silence = Contains(database.is_postgres() ? "no answer in 1 s" : "timed out");
  CHECK_THAT(sql_error(table_t("n INT", options + "'connection.max-retry-timeout' = '1 s'") +
                       "INSERT INTO t VALUES (1);"),
             silence);
  const std::string url =
      database.url() + (database.is_postgres() ? "?socketTimeout=1" : "?socketTimeout=1000");
  CHECK_THAT(sql_error(table_t("n INT", options + "'url' = '" + url + "'") + "SELECT * FROM t;"), silence);
}

TEST_CASE("the example reads MySQL in both modes", "[jdbc]") {
  Database database{mariadb};
  database.create("sales", "id BIGINT PRIMARY KEY, city VARCHAR(100), amount DECIMAL(10, 2)",
                  "(1, 'Rome', 3.25), (2, 'Oslo', 12.50), (3, 'Oslo', 0.25), (4, 'Lima', 0)");
  std::string script = read_file(project_path("examples/mysql_source.sql"));
  script = replaced(replaced(script, "localhost:3306", database.address()), "${env:MYSQL_PASSWORD}", "weir");
  CHECK(run_sql(script).changes == Lines{"+I,Oslo,2,12.75", "+I,Rome,1,3.25"});
  CHECK(run_sql(script.substr(0, script.rfind("SET "))).changes ==
        Lines{"+I,Rome,1,3.25", "+I,Oslo,1,12.50", "-U,Oslo,1,12.50", "+U,Oslo,2,12.75"});
}

TEST_CASE("a URL decides about TLS", "[jdbc]") {
  Database mysql{mariadb};
  mysql.execute(
      "CREATE OR REPLACE VIEW tls AS SELECT variable_value <> '' AS used FROM "
      "information_schema.session_status WHERE variable_name = 'SSL_CIPHER'");
  const auto script = [](const Database& database, const std::string& parameters) {
    return table_t("used BOOLEAN",
                   database.options("tls") + ", 'url' = '" + database.url() + parameters + "'") +
           "SELECT * FROM t;";
  };
  CHECK(run_sql(script(mysql, "")).table() == Lines{"TRUE"});
  CHECK(run_sql(script(mysql, "?sslMode=REQUIRED")).table() == Lines{"TRUE"});
  CHECK(run_sql(script(mysql, "?useSSL=false&serverTimezone=UTC")).table() == Lines{"FALSE"});
  CHECK_THAT(sql_error(script(mysql, "?sslMode=VERIFY_IDENTITY")), Contains("certificate"));
  CHECK_THAT(sql_error(script(mysql, "?verifyServerCertificate=true")), Contains("certificate"));
  CHECK(run_sql(script(mysql, "?useSSL=true&verifyServerCertificate=false")).table() == Lines{"TRUE"});
  CHECK_THAT(sql_error(script(Database{postgres}, "?sslmode=require")), Contains("does not support SSL"));
}

}  // namespace weir::test
