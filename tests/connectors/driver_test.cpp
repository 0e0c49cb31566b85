#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "clients/jdbc/url.hpp"
#include "sinks/jdbc.hpp"
#include "tests/connectors/database.hpp"
#include "tests/connectors/java_tables.hpp"
#include "tests/connectors/servers.hpp"
#include "tests/support/changelog.hpp"
#include "tests/support/files.hpp"
#include "tests/support/server_control.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

enum class Product : uint8_t { derby, derby_server, h2_as_oracle, h2, sqlite };
using enum Product;

/// A new database, with the tests' own connection to it.
class DriverDatabase : public JavaTables {
public:
  explicit DriverDatabase(Product product) : JavaTables{jvm::Program::jdbc}, product_{product} { connect(); }

  void connect() {
    jdbc::Server server = jdbc::parse_url(url());
    server.driver.jars = jvm::Jars::from(settings());
    server.driver.machine = machine();
    connection_ = server.dialect->connect(server);
  }

  std::string url() const {
    switch (product_) {
      case derby: return fmt::format("jdbc:derby:memory:{};create=true", folder_ / "db");
      case derby_server:
        return fmt::format("jdbc:derby://{}/{};create=true", server_address("derby"), folder_ / "db");
      case h2_as_oracle: return fmt::format("jdbc:h2:mem:{};MODE=Oracle", folder_ / "db");
      case h2: return fmt::format("jdbc:h2:mem:{};DATABASE_TO_LOWER=TRUE", folder_ / "db");
      default: return "jdbc:sqlite:" + folder_ / "db";
    }
  }

  /// The table `t`, which stands for the database's.
  std::string table(std::string_view columns, std::string_view more_options = "") const {
    return table_t(
        columns, fmt::format("'connector' = 'jdbc', 'url' = '{}', 'table-name' = 't'{}{}", url(),
                             product_ == h2_as_oracle ? ", 'compatible-mode' = 'oracle'" : "", more_options));
  }

  /// Of pairs, by their first column. It keeps its notices.
  std::unique_ptr<SinkWriter> writer(Lines& notices) const {
    const TableSpec spec{.name = "t",
                         .columns = {{"k", Type::bigint()}, {"v", Type::string()}},
                         .primary_key = {0},
                         .options = {{"url", url()}, {"table-name", "t"}},
                         .settings = settings()};
    return jdbc_sink(machine(), spec)
        .write({.changes = ChangeSet::upserts()})
        .make_writer({.notify = [&](std::string text) { notices.push_back(std::move(text)); }});
  }

  jdbc::Connection& connection() { return *connection_; }
  void execute(const std::string& sql) { connection_->execute(sql, {}); }

  /// Sorted, with `|` between the values.
  Lines rows(const std::string& query) {
    connection_->query(query, {});
    return rows_of(*connection_);
  }

private:
  Product product_;
  TemporaryFolder folder_;
  std::unique_ptr<jdbc::Connection> connection_;
};

constexpr const char* every_type =
    "b BOOLEAN, t TINYINT, i INT PRIMARY KEY NOT ENFORCED, l BIGINT, n DECIMAL(31, 3), f FLOAT, d DOUBLE, "
    "c CHAR(2), s STRING, y BYTES, da DATE, ti TIME, ts TIMESTAMP(9)";

constexpr const char* odd_values = R"(
    SELECT TRUE, CAST(-128 AS TINYINT), 7, 9223372036854775807, -1234567890123456789012345678.901,
           CAST(1.2345678 AS FLOAT), 1.0000000000000002E300, 'ab', REPEAT('ø''); `?1 😀', 300), x'00ff5c27',
           DATE '1583-01-01', TIME '23:59:58', TIMESTAMP '2024-03-31 02:30:56.000456789')";

}  // namespace

TEST_CASE("every type goes through a driver as the database's own, and comes back", "[driver]") {
  const Product product = GENERATE(derby, derby_server, h2_as_oracle);
  DriverDatabase database{product};
  database.execute(
      product == h2_as_oracle
          ? "CREATE TABLE t (b BOOLEAN, t NUMBER(3), i NUMBER(10, 2) PRIMARY KEY, l NUMBER(19), n NUMBER(31, "
            "3), "
            "f BINARY_FLOAT, d BINARY_DOUBLE, c CHAR(2), s VARCHAR2(4000), y RAW(9), da DATE, ti TIME, ts "
            "TIMESTAMP(9))"
          : "CREATE TABLE t (b BOOLEAN, t SMALLINT, i INT PRIMARY KEY, l BIGINT, n DECIMAL(31, 3), f REAL, d "
            "DOUBLE, "
            "c CHAR(2), s VARCHAR(4000), y VARCHAR(9) FOR BIT DATA, da DATE, ti TIME, ts TIMESTAMP)");
  const std::string ddl = database.table(every_type);
  // Oslo's clocks skip that time.
  const SqlSettings oslo{{"table.local-time-zone", "Europe/Oslo"}};
  database.run(ddl + "INSERT INTO t (i) VALUES (7), (8); INSERT INTO t" + odd_values + ';', oslo);

  CHECK(database.rows(
            "SELECT COUNT(*) FROM t WHERE b AND t = -128 AND l = 9223372036854775807 AND y = X'00ff5c27' "
            "AND n = -1234567890123456789012345678.901 AND da = '1583-01-01' AND ti = '23:59:58' "
            "AND ts = '2024-03-31 02:30:56.000456789' AND s LIKE 'ø''); `?1 😀ø%'") == Lines{"1"});
  CHECK(database.run(ddl + "SELECT * FROM t;", oslo).table() ==
        Lines{",,8,,,,,,,,,,", run_sql(odd_values).table().front()});
  CHECK(database
            .run(ddl +
                     "SELECT b.i FROM (SELECT *, PROCTIME() AS now FROM t) a JOIN t FOR SYSTEM_TIME AS OF "
                     "a.now b "
                     "ON a.b = b.b AND a.t = b.t AND a.l = b.l AND a.n = b.n AND a.f = b.f AND a.d = b.d AND "
                     "a.c = b.c AND a.s = b.s AND a.y = b.y AND a.da = b.da AND a.ti = b.ti AND a.ts = b.ts;",
                 oslo)
            .table() == Lines{"7"});
}

TEST_CASE("large objects and instants go through a driver", "[driver]") {
  DriverDatabase lobs{GENERATE(derby, derby_server, h2_as_oracle)};
  lobs.execute("CREATE TABLE t (k INT PRIMARY KEY, s CLOB, y BLOB)");
  CHECK(lobs.run(lobs.table("k INT PRIMARY KEY NOT ENFORCED, s STRING, y BYTES") +
                 "INSERT INTO t (k) VALUES (1), (2); INSERT INTO t SELECT 1, REPEAT('ø', 2000000), x'00ff';"
                 "SELECT k, CHAR_LENGTH(s), y = x'00ff' FROM t;")
            .table() == Lines{"1,2000000,TRUE", "2,,"});

  DriverDatabase zoned{h2_as_oracle};
  zoned.execute("CREATE TABLE t (a TIMESTAMP WITH TIME ZONE, b TIMESTAMP)");
  CHECK(zoned
            .run(zoned.table("a TIMESTAMP_LTZ(3), b TIMESTAMP_LTZ(3)") +
                     "INSERT INTO t SELECT TO_TIMESTAMP_LTZ(1, 3), TO_TIMESTAMP_LTZ(1, 3); SELECT * FROM t;",
                 {{"table.local-time-zone", "Europe/Oslo"}})
            .table() == Lines{"1970-01-01 01:00:00.001,1970-01-01 01:00:00.001"});
  CHECK(zoned.rows("SELECT * FROM t") ==
        Lines{"1970-01-01 00:00:00.001000000Z|1970-01-01 00:00:00.001000000"});
}

TEST_CASE("through a driver, a keyed table ends equal to the batch answer", "[driver]") {
  DriverDatabase database{GENERATE(derby, derby_server, h2_as_oracle, h2, sqlite)};
  database.execute("CREATE TABLE t (members INT, amount INT, odd INT, PRIMARY KEY (amount, odd))");
  const std::string sizes =
      "FROM (SELECT COUNT(*) AS amount FROM numbers GROUP BY MOD(n, 7)) GROUP BY amount;";
  const SqlSettings small_steps{{"weir.batch.max-rows", "50"}, {"parallelism.default", "2"}};
  const std::string flushes = ", 'sink.buffer-flush.max-rows' = '100'";
  const std::string key = "amount BIGINT, odd BIGINT, PRIMARY KEY (odd, amount) NOT ENFORCED";
  database.run(numbers(3000) + database.table("members BIGINT, " + key, flushes) +
                   "INSERT INTO t SELECT COUNT(*), amount, MOD(amount, 2) " + sizes,
               small_steps);
  CHECK(database.rows("SELECT * FROM t") == Lines{"3|428|0", "4|429|1"});

  database.run(database.table(key) + "INSERT INTO t VALUES (428, 0), (1, 1);");
  CHECK(database.rows("SELECT * FROM t") == Lines{"3|428|0", "4|429|1", "NULL|1|1"});
}

TEST_CASE("through a driver, rows are appended, scanned in ranges and looked up", "[driver]") {
  DriverDatabase database{GENERATE(derby, h2_as_oracle, sqlite)};
  database.execute("CREATE TABLE t (n INT, half DECIMAL(8, 1), words VARCHAR(200))");
  database.execute("CREATE INDEX by_n ON t (n)");
  const std::string columns = "n INT, half DECIMAL(8, 1), words STRING";
  database.run(numbers(6000) + database.table(columns) +
               "INSERT INTO t SELECT n, n * 0.5, REPEAT('x', 200) FROM numbers;");
  const auto answer = [&](const std::string& script) {
    return database.run(script, {{"execution.runtime-mode", "batch"}, {"parallelism.default", "2"}}).table();
  };
  const std::string whole = database.table(columns + ", missing INT", ", 'scan.auto-commit' = 'false'");
  const std::string ranges = database.table(
      columns,
      ", 'scan.partition.column' = 'n', 'scan.partition.num' = '3', 'scan.partition.lower-bound' = '101', "
      "'scan.partition.upper-bound' = '9000000000', 'scan.fetch-size' = '7'");
  CHECK(answer(whole + "SELECT COUNT(*), SUM(CHAR_LENGTH(words)) FROM t;") == Lines{"6000,1200000"});
  CHECK(answer(ranges + "SELECT COUNT(*), MIN(half) FROM t;") == Lines{"5900,50.5"});
  CHECK(answer(whole + "SELECT n FROM t WHERE half < 1.01 AND n < 10000000000;") == Lines{"1", "2"});
  CHECK(answer(database.table("n DECIMAL(9, 1)") + "SELECT n FROM t WHERE n < 1.5;") == Lines{"1.0"});
  CHECK(database.run(whole + "SELECT words FROM t LIMIT 1;").changes.size() == 1);
  CHECK(database
            .run(numbers(300) + whole +
                 "SELECT COUNT(*), SUM(half) FROM (SELECT n * 30 AS k, PROCTIME() AS now FROM numbers) "
                 "JOIN t FOR SYSTEM_TIME AS OF now ON t.n = k;")
            .table() == Lines{"200,301500.0"});
  CHECK_THAT(database.error(whole + "SELECT missing FROM t;"), Contains("missing", Catch::CaseSensitive::No));

  // Only the rows that pass are asked for: TINYINT could not hold the others.
  CHECK(answer(database.table("n TINYINT, half DECIMAL(8, 1)") + "SELECT n FROM t WHERE half = 1.5;") ==
        Lines{"3"});
  CHECK_THAT(database.error(database.table("half INT") + "SELECT * FROM t;"),
             Contains("the column `half` is INT, but the server has '0.5'"));
}

TEST_CASE("names are quoted for a driver, in its database's letter case", "[driver]") {
  const Product product = GENERATE(derby, h2_as_oracle, h2);
  DriverDatabase database{product};
  database.execute("CREATE SCHEMA other");
  database.execute(fmt::format(R"(CREATE TABLE other."a; b'" ("{}" INT PRIMARY KEY, "x`"" ?1" INT))",
                               product == h2 ? "user" : "USER"));
  CHECK(database
            .run(database.table(R"(`User` INT PRIMARY KEY NOT ENFORCED, `"x``" ?1"` INT)",
                                R"(, 'table-name' = 'Other."a; b''"')") +
                 "INSERT INTO t VALUES (1, 2); SELECT * FROM t WHERE `User` = 1;")
            .table() == Lines{"1,2"});
}

TEST_CASE("a writer through a driver outlives its server, and can undo what it wrote", "[driver]") {
  DriverDatabase database{derby_server};
  database.execute("CREATE TABLE t (k BIGINT PRIMARY KEY, v CLOB)");
  database.execute("INSERT INTO t VALUES (1, 'a'), (2, NULL), (4, 'd')");
  Lines notices;
  std::string record;
  const auto writer = database.writer(notices);
  writer->use_checkpoints({.log_undo = [&](std::string_view logged) { record = logged; }});
  restart_server("derby");
  database.connect();

  writer->write(changelog({Type::bigint(), Type::string()}, "-D 1 a | +U 2 x | +I 3 y"));
  writer->prepare();
  CHECK(database.rows("SELECT * FROM t") == Lines{"2|x", "3|y", "4|d"});
  REQUIRE(notices.size() == 1);
  CHECK_THAT(notices.front(), Contains("trying again (1 of 15)"));
  writer->undo(record);
  CHECK(database.rows("SELECT * FROM t") == Lines{"1|a", "2|NULL", "4|d"});
}

TEST_CASE("a driver that does not answer is given up on, and its write never lands", "[driver]") {
  DriverDatabase database{derby};
  database.execute("CREATE TABLE t (n INT)");
  database.connection().begin();
  database.execute("LOCK TABLE t IN EXCLUSIVE MODE");
  CHECK_THAT(
      database.error(
          database.table("n INT", ", 'sink.max-retries' = '0', 'connection.max-retry-timeout' = '1 s'") +
          "INSERT INTO t VALUES (1);"),
      Contains("no answer in 1 s"));
  database.connection().commit();
  CHECK(database.run(database.table("n INT") + "INSERT INTO t VALUES (2); SELECT * FROM t;").table() ==
        Lines{"2"});
}

TEST_CASE("what a driver cannot do is an error that names it, and no password", "[driver]") {
  DriverDatabase database{derby};
  database.execute("CREATE TABLE t (s VARCHAR(2), d DATE)");
  const auto error = [&](const std::string& options,
                         const std::string& values = "(s) VALUES ('a'), ('abc')") {
    return database.error(database.table("s STRING, d DATE", options) + "INSERT INTO t " + values + ';');
  };
  CHECK_THAT(error(""), Contains("Derby at jdbc:derby:memory:") && Contains("truncation"));
  CHECK_THAT(error("", "(d) VALUES (DATE '1582-10-10')"), Contains("has no day 1582-10-10"));
  CHECK(database.rows("SELECT * FROM t").empty());
  CHECK_THAT(error(", 'table-name' = 'nowhere'"), Contains("'NOWHERE' does not exist"));
  CHECK_THAT(error(", 'driver' = 'no.Such'"),
             Contains("no jar has the class `no.Such`") && Contains("ADD JAR"));
  CHECK_THAT(error(", 'driver' = 'org.h2.Driver'"), Contains("does not know such a URL"));
  CHECK(error(", 'driver' = 'org.apache.derby.jdbc.EmbeddedDriver'", "(s) VALUES ('a')").empty());
  CHECK_THAT(error(", 'url' = 'jdbc:oracle:thin:me/hunter2@nowhere'"),
             Contains("Oracle at") && Contains("no jar has a driver") && !Contains("hunter2"));
  CHECK_THAT(error(", 'url' = 'jdbc:h2:implicit;PASSWORD=hunter2'"),
             Contains("relative") && !Contains("hunter2"));
  CHECK_THAT(error(", 'url' = 'jdbc:derby://" + server_address("derby") + "/none;bootPassword=hunter2'"),
             Contains("was not found") && !Contains("hunter2"));
  CHECK_THAT(error(", 'url' = 'derby:memory:db'"), Contains("starts with `jdbc:`"));
  const ClosedPort port;
  CHECK_THAT(error(", 'url' = 'jdbc:derby://" + port.address() + "/db'"), Contains("Connection refused"));
  CHECK_THAT(database.error("SET 'pipeline.jars' = 'file:///no/such.jar';" +
                            database.table("s STRING", ", 'url' = 'jdbc:other:db'") + "SELECT * FROM t;"),
             Contains("there is no jar at 'file:///no/such.jar'"));
  CHECK_THAT(database.error(database.table("ts TIMESTAMP_LTZ(3)") + "SELECT * FROM t;"),
             Contains("Derby has no type for the column `ts`"));

  const std::string locked =
      ", 'url' = 'jdbc:h2:mem:locked;DB_CLOSE_DELAY=-1', 'username' = 'me', 'password' = ";
  CHECK_THAT(error(locked + "'right'"), Contains("not found"));
  CHECK_THAT(error(locked + "'hunter2'"), Contains("Wrong user name or password") && !Contains("hunter2"));
}

}  // namespace weir::test
