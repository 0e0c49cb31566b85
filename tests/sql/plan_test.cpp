#include <string>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/support/sql.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

constexpr std::string_view tables = R"(
  CREATE TABLE events (kind INT, id BIGINT, note STRING, bid ROW<price INT, url STRING>, ts TIMESTAMP(3),
                       WATERMARK FOR ts AS ts) WITH ('connector' = 'datagen');
  CREATE TABLE totals (kind INT PRIMARY KEY NOT ENFORCED, n BIGINT) WITH ('connector' = 'redis', 'host' = 'localhost');
  CREATE TABLE log (kind INT, n BIGINT) WITH ('connector' = 'filesystem', 'path' = 'unused', 'format' = 'csv');
)";

std::string plan_of(const std::string& statement) {
  return run_sql(fmt::format("{} EXPLAIN {}", tables, statement)).changes.at(0);
}

std::string error_of(const std::string& statement) { return sql_error(std::string{tables} + statement); }

size_t count_of(std::string_view text, std::string_view word) {
  size_t count = 0;
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

/// `count` copies of `pattern`, with `{0}` as the number of each.
std::string repeated(std::string_view pattern, int count, std::string_view separator) {
  std::string text;
  for (int i = 0; i < count; ++i)
    text += std::string{i > 0 ? separator : ""} + fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

TEST_CASE("a scan reads only the columns and fields that are used", "[plan]") {
  CHECK_THAT(plan_of("SELECT price FROM (SELECT *, e.bid.price FROM events e) WHERE kind = 2"),
             Contains("read=[kind, bid.price]"));
}

TEST_CASE("a join forgets the rows that only closed windows could pair with", "[plan]") {
  const auto plan = [](std::string_view kind, std::string_view condition) {
    return plan_of(fmt::format(
        "SELECT e.note FROM events e {} JOIN (SELECT window_start, window_end, MAX(id) AS id FROM TABLE("
        "TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' HOUR)) GROUP BY window_start, window_end) w "
        "ON e.id = w.id AND {}",
        kind, condition));
  };
  CHECK_THAT(plan("", "e.ts >= w.window_start"),
             Contains("the left rows that may yet pair") && Contains("every right row"));
  CHECK_THAT(plan("RIGHT", "w.window_end < e.ts + INTERVAL '1' DAY"),
             Contains("the left rows that may yet pair"));
  CHECK_THAT(plan("", "e.ts <= w.window_end"), Contains("every left row"));
  CHECK_THAT(plan("LEFT", "e.ts >= w.window_start"), Contains("every left row"));
  CHECK_THAT(plan_of("SELECT a.note FROM events a JOIN events b ON a.id = b.id AND a.ts >= b.ts"),
             Contains("every left row"));
}

TEST_CASE("a Top-N keeps only its leaders if updates cannot set a row back", "[plan]") {
  const auto keeps_every_row = [](std::string_view order, std::string_view having = "") {
    return count_of(plan_of(fmt::format(
                        "SELECT id, COUNT(*) n, SUM(kind) s, MIN(kind) least, MAX(kind) most FROM events "
                        "GROUP BY id {} ORDER BY {} LIMIT 3",
                        having, order)),
                    "every row") > 0;
  };
  for (const char* order : {"n DESC", "most DESC, id", "least NULLS LAST", "id"})
    CHECK_FALSE(keeps_every_row(order));
  for (const char* order : {"n", "s DESC", "least", "most DESC NULLS FIRST", "n DESC, s"})
    CHECK(keeps_every_row(order));
  CHECK(keeps_every_row("n DESC", "HAVING COUNT(*) < 5"));
}

TEST_CASE("EXPLAIN says what bounds each state", "[plan]") {
  const std::string counts = "SELECT kind, COUNT(*) FROM events GROUP BY kind";
  CHECK_THAT(plan_of(counts), Contains("unique key: kind") && Contains("a row per group; GROWS FOR EVER"));
  CHECK_THAT(plan_of("SELECT /*+ STATE_TTL('events' = '36 h') */" + counts.substr(6)),
             Contains("a row per group, for 1.5 d after the last write"));
  CHECK_THAT(plan_of(counts + ", TUMBLE(ts, INTERVAL '1' HOUR)"),
             Contains("until their time has passed") && !Contains("GROWS"));
  CHECK_THAT(plan_of("SELECT COUNT(*), MAX(id) FROM events"),
             Contains("at most one row") && !Contains("GROWS"));
  CHECK_THAT(plan_of("SELECT COUNT(DISTINCT id) FROM events"), Contains("GROWS"));
  CHECK_THAT(plan_of("SELECT /*+ STATE_TTL('a' = '1 h') */ a.id FROM events a JOIN log b ON a.kind = b.kind"),
             Contains("every left row, for 1 h") && Contains("every right row, until the input ends"));
  CHECK_THAT(plan_of("SELECT a.id FROM log b JOIN events a ON a.kind = b.kind"),
             Contains("every left row, until the input ends") && Contains("every right row; GROWS"));
  CHECK_THAT(plan_of("SELECT DISTINCT kind + 1 FROM log"),
             Contains("until the input ends") && !Contains("GROWS"));
  CHECK_THAT(plan_of("SELECT kind FROM log UNION SELECT kind FROM events"), Contains("GROWS"));
}

TEST_CASE("EXPLAIN ANALYZE runs the query, and counts the rows of each step", "[plan]") {
  const std::string plan = plan_of(
      "ANALYZE SELECT n, COUNT(*) FROM (VALUES (1), (2), (2), (3), (3)) AS t (n) GROUP BY n HAVING COUNT(*) "
      "> 1");
  CHECK_THAT(plan, Contains("ran: 5 rows in") && Contains("ran: 7 rows in") && Contains("ran: 2 rows in"));
  CHECK_THAT(plan, Contains("with state of") && !Contains("state of 0 B"));
  CHECK_THAT(error_of("EXPLAIN ANALYZE SELECT 1 / n FROM (VALUES (1), (0)) AS t (n)"), Contains("zero"));
}

TEST_CASE("UNNEST repeats its collection only for those who read it", "[plan]") {
  const std::string from = " FROM (SELECT SPLIT(note, ',') AS parts FROM events), UNNEST(parts) AS t (part)";
  CHECK_THAT(plan_of("SELECT part" + from), Contains("without=[collection]"));
  CHECK_THAT(plan_of("SELECT part, parts" + from), !Contains("without"));
}

TEST_CASE("a table that is named three times is read once, for all of them", "[plan]") {
  const std::string plan = plan_of(
      "SELECT a.note FROM events a JOIN events b ON a.id = b.id WHERE b.id IN (SELECT kind FROM events)");
  CHECK(count_of(plan, "Scan(") == 1);
  CHECK_THAT(plan, Contains("read=[kind, id, note]"));
}

TEST_CASE("the inserts of a statement set share what they have in common", "[plan]") {
  const std::string insert = "INSERT INTO totals SELECT kind, COUNT(*) FROM events GROUP BY kind;";
  const std::string plan = plan_of("STATEMENT SET BEGIN " + insert + insert + " END");
  CHECK(count_of(plan, "Write(") == 2);
  CHECK(count_of(plan, "Aggregate(") == 1);
}

TEST_CASE("-U is made only for those who need it", "[plan]") {
  const std::string counts = "INSERT INTO totals SELECT kind, COUNT(*) FROM events GROUP BY kind";
  CHECK_THAT(plan_of(counts), !Contains("-U"));
  CHECK_THAT(plan_of("INSERT INTO totals SELECT k, COUNT(*) FROM (SELECT CAST(kind AS SMALLINT) AS k FROM "
                     "events) GROUP BY k"),
             !Contains("-U"));
  CHECK_THAT(plan_of(counts + " HAVING COUNT(*) < 3"), Contains("-U"));
  CHECK_THAT(plan_of(counts + ", id"), Contains("-U") && Contains("latest row by=[kind]"));
}

TEST_CASE("a filter goes below a join, unless it can fail", "[plan]") {
  const std::string join = "SELECT a.note FROM events a, log b WHERE a.kind = b.kind AND ";
  CHECK_THAT(plan_of(join + "b.n > 1"), Contains("on=[(kind = kind)]"));
  CHECK_THAT(plan_of(join + "10 / b.n > 1"), Contains("on=[(kind = kind), ((10 / n) > 1)]"));
}

TEST_CASE("an outer join is inner if no branch of a filter lets a padded row pass", "[plan]") {
  const std::string join = "SELECT a.id FROM events a LEFT JOIN events b ON a.id = b.id WHERE ";
  CHECK_THAT(plan_of(join + "b.kind IN (1, 2) OR (b.kind > 5 AND a.kind = 0)"), Contains("kind=[inner]"));
  CHECK_THAT(plan_of(join + "b.kind IN (1, 2) OR a.kind = 0"), Contains("kind=[left]"));
}

TEST_CASE("a random value is drawn once, however often it is used", "[plan]") {
  CHECK(run_sql("SELECT r = r, r - r FROM (SELECT RAND() AS r) WHERE r <= r").changes ==
        Lines{"+I,TRUE,0.0"});
}

TEST_CASE("a retraction finds its row by key if a column cannot be computed again", "[plan]") {
  const std::string counts = R"(
    CREATE VIEW counts AS SELECT k, COUNT(*) AS n, UUID() AS tag FROM (VALUES 1, 1, 2, 1) AS t (k) GROUP BY k;
  )";
  const std::string reader =
      GENERATE(as<std::string>{}, "SELECT k, n, tag FROM counts JOIN (VALUES 1, 2) AS t (k) USING (k)",
               "SELECT k, n, tag FROM counts ORDER BY n DESC LIMIT 5");
  Lines rows = run_sql(counts + reader).table();
  for (std::string& row : rows) row.erase(row.rfind(','));
  CHECK(rows == Lines{"1,3", "2,1"});
}

TEST_CASE("a revised OVER does not keep a key's changes in order across partitions", "[plan]") {
  CHECK_THAT(plan_of("INSERT INTO totals SELECT kind, SUM(n) OVER (PARTITION BY n ORDER BY kind) "
                     "FROM (SELECT kind, COUNT(*) AS n FROM events GROUP BY kind)"),
             Contains("latest row by"));
}

TEST_CASE("mistakes are named in the user's words", "[plan]") {
  CHECK_THAT(error_of("SELECT knid FROM events"),
             Contains("unknown column `knid`") && Contains("did you mean `kind`?"));
  CHECK_THAT(error_of("SELECT e.bid.prize FROM events e"), Contains("did you mean `price`?"));
  CHECK_THAT(error_of("INSERT INTO log SELECT kind, COUNT(*) FROM events GROUP BY kind"),
             Contains("table `log` only accepts inserts"));
  CHECK_THAT(error_of("INSERT INTO log SELECT note, id FROM events"),
             Contains("column `kind` of table `log` is INT"));
  CHECK_THAT(error_of("SELECT * FROM events ORDER BY id"), Contains("time attribute"));
}

TEST_CASE("a query past a limit is refused", "[plan]") {
  CHECK_THAT(error_of("WITH t0 AS (SELECT 1), " + repeated("t{1} AS (SELECT * FROM t{0})", 3000, ", ") +
                      " SELECT * FROM t3000"),
             Contains("more than 2000 steps"));
  CHECK_THAT(
      error_of(fmt::format("SELECT 1 FROM events GROUP BY CUBE ({})", repeated("kind + {0}", 13, ", "))),
      Contains("more than 4096 grouping sets"));
}

TEST_CASE("NOT IN looks rows up by key, also where they can be NULL", "[plan]") {
  const std::string plan = plan_of("SELECT n FROM log WHERE kind NOT IN (SELECT kind FROM events)");
  CHECK(count_of(plan, "Join(") == 3);
  CHECK(count_of(plan, "on=[(kind = kind)]") == 1);
  CHECK(count_of(plan, "Limit(limit=[1])") == 2);
}

TEST_CASE("a mistake in a query gets a hint that fits it", "[plan]") {
  const auto [query, message] = GENERATE(table<std::string, std::string>({
      {"SELECT COUTN(*) FROM log", "did you mean `COUNT`?"},
      {"SELECT SUMM(DISTINCT n) FROM log", "did you mean `SUM`?"},
      {"SELECT ROW_NUMBR() OVER (ORDER BY n) FROM log", "did you mean `ROW_NUMBER`?"},
      {"SELECT NVL(n, 0) FROM log", "write COALESCE(a, b)"},
      {"SELECT n + 1 AS m FROM log WHERE m > 0", "WHERE cannot use the names that AS gives"},
      {"SELECT n + 1 AS m FROM log GROUP BY m", "GROUP BY cannot use the names"},
      {"SELECT SUM(n) AS total FROM log HAVING total > 1", "HAVING cannot use the names"},
      {"SELECT kimd AS kimd FROM log", "did you mean `kind`?"},
      {"SELECT kind, SUM(n) FROM log GROUP BY 1", "a constant, not a position"},
      {"SELECT (n - 1) day FROM log", "put AS before it"},
      {"INSERT INTO log SELECT 1", "the query has 1 column, but"},
  }));
  CHECK_THAT(error_of(query), Contains(message));
}

TEST_CASE("a type that grows with each step of a query is refused", "[plan]") {
  const auto query = [](const std::string& value, int steps) {
    return "WITH t0 (r) AS (SELECT kind FROM log), " +
           repeated("t{1} AS (SELECT " + value + " AS r FROM t{0})", steps, ", ") + " SELECT 1";
  };
  CHECK_THAT(error_of(query("ROW(r, r)", 40)), Contains("more than 100000 fields"));
  CHECK_THAT(error_of(query(repeated("ARRAY[", 100, "") + "r" + repeated("]", 100, ""), 11)),
             Contains("a type is nested more than 1000 levels"));
}

TEST_CASE("large queries are planned", "[plan]") {
  SECTION("5,000 columns") {
    const std::string query = fmt::format("SELECT c4999 FROM (SELECT DISTINCT * FROM (SELECT {}))",
                                          repeated("{0} AS c{0}", 5000, ", "));
    CHECK(run_sql(query).changes == Lines{"+I,4999"});
  }
  SECTION("1,000 branches") {
    CHECK(run_sql(fmt::format("SELECT SUM(n) FROM ({})", repeated("SELECT {0} AS n", 1000, " UNION ALL ")))
              .table() == Lines{"499500"});
  }
  SECTION("100,000 items after IN") {
    CHECK(run_sql(fmt::format("SELECT n FROM (VALUES (-1), (99999)) AS t (n) WHERE n IN ({})",
                              repeated("{0}", 100'000, ", ")))
              .table() == Lines{"99999"});
  }
  SECTION("deep expressions in a long chain of queries") {
    const std::string step = "t{1} AS (SELECT n" + repeated("+ 1", 400, "") + " AS n FROM t{0})";
    const std::string query =
        "WITH t0 (n) AS (VALUES (0)), " + repeated(step, 300, ", ") + " SELECT n FROM t300 WHERE n > 0";
    CHECK(run_sql(query).table() == Lines{"120000"});
  }
  SECTION("50 views that each use the last twice") {
    const std::string views = repeated(
        "CREATE VIEW v{1} AS SELECT * FROM v{0} WHERE n > {0} UNION ALL SELECT * FROM v{0} WHERE n <= {0};",
        50, "");
    CHECK(
        run_sql("CREATE VIEW v0 AS SELECT * FROM (VALUES (7), (70)) AS t (n);" + views + "SELECT n FROM v50")
            .table() == Lines{"7", "70"});
  }
}

}  // namespace
}  // namespace weir::test
