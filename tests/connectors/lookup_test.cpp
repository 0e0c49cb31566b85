#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/connectors/database.hpp"
#include "tests/connectors/servers.hpp"
#include "tests/support/files.hpp"

namespace weir::test {
namespace {

using Catch::Contains;
using enum Database::Kind;

constexpr std::string_view orders = R"(
    CREATE VIEW orders AS SELECT *, PROCTIME() AS now
    FROM (VALUES ('a', 2), ('b', 9), ('c', CAST(NULL AS INT)), ('d', 1), ('e', 2)) AS v (name, shop);)";

/// A script of examples/, for the servers of the tests and an input that ends.
std::string example(const std::string& name, const KafkaTopic& topic, const Database& database) {
  std::string script = read_file(project_path("examples/" + name));
  script = replaced(script, "'orders'", "'" + topic.name() + "', 'scan.bounded.mode' = 'latest-offset'");
  script = replaced(script, "localhost:9092", KafkaTopic::broker());
  script = replaced(script, "localhost:3306", database.address());
  return replaced(script, "${env:MYSQL_PASSWORD}", "weir");
}

}  // namespace

TEST_CASE("a lookup join asks a database, and keeps the order of its input", "[jdbc]") {
  Database database{GENERATE(mariadb, postgres)};
  database.create("shops", "id BIGINT, city VARCHAR(9), rent DECIMAL(4, 1)",
                  "(1, 'Oslo', 1.5), (2, 'Lima', 2), (NULL, 'none', 3), (3, 'Oslo', 4)");
  const std::string tables = fmt::format(
      "{} CREATE TABLE shops (id BIGINT, city STRING, rent DECIMAL(4, 1), shout AS COALESCE(UPPER(city), "
      "'?')) WITH ({});",
      orders, database.options("shops"));
  const SqlSettings settings =
      GENERATE(SqlSettings{{"weir.batch.max-rows", "2"}}, SqlSettings{{"execution.runtime-mode", "batch"}});
  const auto changes = [&](const std::string& query) {
    return run_sql(tables + query + ";", settings).changes;
  };
  const std::string shops = " shops FOR SYSTEM_TIME AS OF o.now s ";

  CHECK(changes("SELECT name, city FROM orders o JOIN" + shops + "ON s.id = o.shop") ==
        Lines{"+I,a,Lima", "+I,d,Oslo", "+I,e,Lima"});
  CHECK(changes("SELECT name, shout FROM orders o LEFT JOIN" + shops +
                "ON o.shop = id AND (rent < 2 OR name = 'e')") ==
        Lines{"+I,a,", "+I,b,", "+I,c,", "+I,d,OSLO", "+I,e,LIMA"});
  CHECK(changes("SELECT name FROM orders o," + shops + "WHERE id = shop + 1 AND city = 'Oslo'") ==
        Lines{"+I,a", "+I,e"});
  CHECK(changes("SELECT name FROM orders o JOIN" + shops + "ON rent = shop") == Lines{"+I,a", "+I,e"});
  CHECK(changes("SELECT name FROM orders o JOIN" + shops + "ON id = shop * 1.5") == Lines{"+I,a", "+I,e"});
  CHECK(changes(
            "SELECT x.id FROM orders o JOIN" + shops +
            "ON s.id = shop JOIN shops FOR SYSTEM_TIME AS OF o.now x ON x.city = s.city WHERE name = 'd'") ==
        Lines{"+I,1", "+I,3"});
  CHECK(changes(
            "CREATE VIEW cheap AS SELECT id AS k, city FROM shops WHERE rent < 2; CREATE VIEW both_sides AS "
            "SELECT name, city FROM orders o JOIN cheap FOR SYSTEM_TIME AS OF o.now ON k = shop; "
            "SELECT * FROM both_sides") == Lines{"+I,d,Oslo"});
  CHECK(run_sql(tables +
                    "SELECT city, COUNT(*) FROM (SELECT shop, COUNT(*) AS n, PROCTIME() AS now FROM orders "
                    "GROUP BY shop) o JOIN" +
                    shops + "ON id = n GROUP BY city;",
                settings)
            .table() == Lines{"Lima,1", "Oslo,3"});
  CHECK_THAT(sql_error(tables +
                       "SELECT /*+ LOOKUP('table' = 's', 'retry-predicate' = 'lookup_miss') */ name "
                       "FROM orders o JOIN" +
                       shops + "ON id = shop;"),
             Contains("retrying a lookup"));
  CHECK_THAT(sql_error(tables + "SELECT name FROM orders o JOIN" + shops + "ON id > shop;"),
             Contains("needs an equality"));
  CHECK_THAT(
      sql_error(tables +
                "SELECT 1 FROM orders o JOIN orders FOR SYSTEM_TIME AS OF o.now p ON o.shop = p.shop;"),
      Contains("a table that can be looked up"));
}

TEST_CASE("MySQL's collation decides what a key finds, among many keys", "[jdbc]") {
  Database database{mariadb};
  database.create("t", "k VARCHAR(9) PRIMARY KEY, v INT", "('K7', 7), ('k200', 200)");
  CHECK(run_sql(fmt::format(R"(
      CREATE TABLE numbers (n INT, now AS PROCTIME()) WITH (
        'connector' = 'datagen', 'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '203');
      CREATE TABLE t (k STRING, v INT) WITH ({}, 'lookup.cache.max-rows' = '5');
      SELECT n, k, v FROM numbers JOIN t FOR SYSTEM_TIME AS OF numbers.now ON k = 'k' || CAST(n AS STRING);)",
                            database.options("t")))
            .changes == Lines{"+I,7,K7,7", "+I,200,k200,200"});
}

TEST_CASE("a lookup join reads what was written to Redis", "[redis]") {
  RedisDatabase redis;
  const auto script = [&](std::string_view table, std::string_view options, std::string_view rows,
                          std::string_view query) {
    return fmt::format("{} CREATE TABLE r ({}) WITH ({}{}); INSERT INTO r VALUES {}; {};", orders, table,
                       RedisDatabase::options(), options, rows, query);
  };
  const std::string join = "SELECT name, v FROM orders o JOIN r FOR SYSTEM_TIME AS OF o.now ON ";
  CHECK(run_sql(script("id INT PRIMARY KEY NOT ENFORCED, v TIMESTAMP(3), b BOOLEAN", "",
                       "(1, TIMESTAMP '2024-01-01 00:00:00.5', TRUE), (2, CAST(NULL AS TIMESTAMP(3)), FALSE)",
                       join + "id = shop AND (b OR name = 'a')"))
            .changes == Lines{"+I,a,", "+I,d,2024-01-01 00:00:00.500"});

  const auto [columns, command, row] = GENERATE(table<std::string, std::string, std::string>({
      {"k STRING, id INT, v DOUBLE", "hset", "('x', 1, 0.5)"},
      {"k STRING, v DOUBLE, id INT", "zadd", "('x', 0.5, 1)"},
      {"k STRING, id INT, v AS 0.5", "sadd", "('x', 1)"},
      {"id INT, v DOUBLE, k AS 'x'", "set", "(1, 0.5)"},
  }));
  const std::string options = ", 'key-prefix' = 'p', 'command' = '" + command + "'";
  CHECK(run_sql(script(columns, options, row, join + "id = shop AND k = 'x'")).changes == Lines{"+I,d,0.5"});
  CHECK_THAT(sql_error(script(columns, options, row, join + "k = name")), Contains("`id` of the table"));
  CHECK_THAT(sql_error(script(columns, options, row, "SELECT * FROM r")), Contains("can only be looked up"));
}

TEST_CASE("an infinite score is read back", "[redis]") {
  const RedisDatabase emptied;
  CHECK(run_sql(
            fmt::format("{} CREATE TABLE r (k STRING, v DOUBLE, id INT) WITH ({}, 'command' = 'zadd');"
                        "INSERT INTO r VALUES ('x', CAST('Infinity' AS DOUBLE), 1), ('x', CAST('-Infinity' "
                        "AS DOUBLE), 9);"
                        "SELECT v FROM orders o JOIN r FOR SYSTEM_TIME AS OF o.now ON id = shop AND k = 'x';",
                        orders, RedisDatabase::options()))
            .changes == Lines{"+I,-Infinity", "+I,Infinity"});
}

TEST_CASE("the example goes from Kafka through GROUP BY to MySQL", "[kafka][jdbc]") {
  Database database{mariadb};
  database.create("totals", "city VARCHAR(100) PRIMARY KEY, orders BIGINT, revenue DECIMAL(38, 2)");
  const KafkaTopic topic;
  topic.send({{"1,Oslo,12.50"}, {"2,Rome,3.25"}, {"3,Oslo,0.25"}});
  run_sql(example("kafka_to_mysql.sql", topic, database));
  CHECK(database.rows("SELECT * FROM totals") == Lines{"Oslo|2|12.75", "Rome|1|3.25"});
}

TEST_CASE("the example goes from Kafka through a lookup and a window to Redis", "[kafka][jdbc][redis]") {
  Database database{mariadb};
  database.create("shops", "id INT PRIMARY KEY, city VARCHAR(100)", "(1, 'Oslo'), (2, 'Oslo')");
  RedisDatabase redis;
  const KafkaTopic topic;
  topic.send({{"1,12.50,2024-05-01 09:00:07"}, {"2,0.25,2024-05-01 09:00:59"}, {"3,1,2024-05-01 09:01:00"}});
  run_sql(replaced(example("lookup_to_redis.sql", topic, database),
                   "'connector' = 'redis',\n  'host' = 'localhost',\n  'port' = '6379'",
                   RedisDatabase::options()));
  CHECK(redis.strings({"ZRANGE", "revenue:2024-05-01 09:00", "0", "-1", "WITHSCORES"}) ==
        Lines{"Oslo", "12.75"});
  CHECK(redis.strings({"ZRANGE", "revenue:2024-05-01 09:01", "0", "-1", "WITHSCORES"}) ==
        Lines{"unknown", "1"});
}

}  // namespace weir::test
