#include "weir/session.hpp"

#include <catch2/catch.hpp>

#include "sql/session/configuration.hpp"
#include "tests/support/files.hpp"
#include "tests/support/generated_docs.hpp"
#include "tests/support/sql.hpp"
#include "weir/result_printer.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

const std::string word_count = "SELECT w, COUNT(*) AS n FROM (VALUES 'a', 'bb', 'a') AS t (w) GROUP BY w";

std::string printed(ResultStyle style, const std::string& sql, std::function<ScreenSize()> screen_size = {}) {
  std::string text;
  const auto append = [&](std::string_view part) { text += part; };
  const auto printer = make_result_printer(style, {append, append, std::move(screen_size)});
  Session{}.run({"test.sql", sql}, *printer);
  return text;
}

Lines problems_in(const std::string& sql) {
  SessionListener silent;
  Lines problems;
  for (const Error& error : Session{}.check({"test.sql", sql}, silent)) problems.emplace_back(error.what());
  return problems;
}

TEST_CASE("a check stops after a thousand problems, and says so", "[session]") {
  std::string script;
  for (int i = 0; i < 1500; ++i) script += "SELECT nothing;\n";
  const Lines problems = problems_in(script);
  REQUIRE(problems.size() == 1001);
  CHECK(problems.back() == "the rest of the script was not checked, after 1000 problems");
}

TEST_CASE("docs/settings.md lists the declared settings", "[session]") {
  check_generated_block("settings.md", "settings", settings_reference());
}

TEST_CASE("a setting is honoured, noted or refused", "[session]") {
  CHECK(run_sql("SET 'table.exec.sink.upsert-materialize' = 'NONE'").was_told("has no effect"));
  CHECK(run_sql("SET taskmanager.memory.process.size = 4g").was_told("has no effect"));
  CHECK(sql_error("SET 'table.exec.sink.type-length-enforcer' = 'IGNORE'").empty());
  CHECK_THAT(sql_error("SET 'table.exec.sink.type-length-enforcer' = 'TRIM_PAD'"),
             Contains("could change results"));
  CHECK_THAT(sql_error("SET 'execution.runtime.mode' = 'batch'"), Contains("`execution.runtime-mode`"));
  CHECK_THAT(sql_error("RESET 'parallelism.defualt'"), Contains("`parallelism.default`"));
  CHECK_THAT(sql_error("SET 'weir.turbo' = 'on'"), Contains("unknown setting"));
  CHECK_THAT(sql_error("SET 'parallelism.default' = '0'"), Contains("parallelism.default"));
  CHECK_THAT(sql_error("SET 'table.local-time-zone' = 'Mars/Olympus'"), Contains("Mars/Olympus"));
}

TEST_CASE("RESET returns to the settings that the session was given", "[session]") {
  const SqlSettings batch{{"execution.runtime-mode", "batch"}};
  const std::string streaming = "SET 'execution.runtime-mode' = 'streaming';";
  CHECK(run_sql(streaming + word_count, batch).changes.size() == 4);
  CHECK(run_sql(streaming + "RESET 'execution.runtime-mode';" + word_count, batch).changes.size() == 2);
  CHECK(run_sql(streaming + "RESET;" + word_count, batch).changes.size() == 2);
  CHECK_THAT(run_sql(streaming + "SET", batch).changes,
             Catch::VectorContains<std::string>("+I,execution.runtime-mode,streaming"));
}

TEST_CASE("a check lists every problem, but none that only follows from another", "[session]") {
  const Lines problems = problems_in(R"(
      CREATE TABLE broken (a STRNG);
      CREATE VIEW over_broken AS SELECT * FROM broken;
      SELECT * FROM over_broken;
      CREATE TABLE fine (a INT) WITH ('connector' = 'datagen');
      SELECT b FROM fine;
      CREATE FUNCTION f AS 'F';
      SELECT * FROM never_mentioned;
      SELECT a FROM fine)");
  REQUIRE(problems.size() == 4);
  CHECK_THAT(problems[0], Contains("STRNG"));
  CHECK_THAT(problems[1], Contains("`b`"));
  CHECK_THAT(problems[2], Contains("CREATE FUNCTION"));
  CHECK_THAT(problems[3], Contains("never_mentioned"));
}

TEST_CASE("a check lists each bad INSERT of a statement set", "[session]") {
  const Lines problems = problems_in(R"(
      CREATE TABLE t (a INT) WITH ('connector' = 'blackhole');
      EXECUTE STATEMENT SET BEGIN INSERT INTO t SELECT one; INSERT INTO t SELECT 2; INSERT INTO t SELECT three; END)");
  CHECK(problems == Lines{"unknown column `one`", "unknown column `three`"});
}

TEST_CASE("CREATE TABLE AS never fills another table of its name", "[session]") {
  CHECK_THAT(sql_error("CREATE TEMPORARY TABLE t (a INT) WITH ('connector' = 'blackhole');"
                       "CREATE TABLE t WITH ('connector' = 'blackhole') AS SELECT 1 AS a"),
             Contains("hidden by a temporary one"));
}

TEST_CASE("the checkpoint interval paces commits, up to a minute", "[session]") {
  session::Configuration configuration;
  configuration.set({"execution.checkpointing.interval", "2 s"});
  CHECK(configuration.job_options().barrier_interval == 2000);
  configuration.set({"execution.checkpointing.interval", "1 h"});
  CHECK(configuration.job_options().barrier_interval == 60'000);
}

TEST_CASE("a session outlasts checks and errors, which leave no trace", "[session]") {
  Session session;
  SessionListener silent;
  const Script create{"create.sql", "CREATE TABLE t WITH ('connector' = 'blackhole') AS SELECT 1 AS a"};
  CHECK(session.check(create, silent).empty());
  CHECK_THROWS_WITH(
      session.run({"bad.sql", "CREATE TABLE t WITH ('connector' = 'blackhol') AS SELECT 1 AS a"}, silent),
      Contains("blackhol"));
  session.run(create, silent);
  CHECK_THROWS_WITH(session.run(create, silent), Contains("already exists"));
}

TEST_CASE("BEGIN STATEMENT SET runs its inserts at END", "[session]") {
  const TemporaryFolder folder;
  CHECK(run_sql("CREATE TABLE t (a INT) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '" +
                folder / "t" +
                "');"
                "BEGIN STATEMENT SET; INSERT INTO t VALUES 1; INSERT INTO t VALUES 2; END; SELECT * FROM t")
            .table() == Lines{"1", "2"});
}

TEST_CASE("an INSERT that never ends runs on beside later statements", "[session]") {
  const std::string endless =
      "CREATE TABLE ticks (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '10');"
      "CREATE TABLE nowhere (n INT) WITH ('connector' = 'blackhole');"
      "INSERT INTO nowhere SELECT n FROM ticks;";
  const auto has_rows = [](const SqlResult& result) { return !result.changes.empty(); };
  CHECK(run_sql(endless + "SELECT 7", {}, has_rows).changes == Lines{"+I,7"});
  CHECK_THAT(sql_error(endless + "SELECT oops"), Contains("oops"));
}

TEST_CASE("EXPLAIN plans without creating or running", "[session]") {
  const std::string explain =
      "EXPLAIN CREATE TABLE t WITH ('connector' = 'blackhole') AS " + word_count + ";";
  CHECK(run_sql(explain).header == "op,result");
  CHECK(run_sql(explain + "SHOW TABLES").changes.empty());
}

TEST_CASE("results are printed in each style", "[session]") {
  CHECK(printed(ResultStyle::csv, "SELECT '' AS `a,b`, CAST(NULL AS INT) AS c, 'say \"hi\"' AS d") ==
        "op,\"a,b\",c,d\n+I,\"\",,\"say \"\"hi\"\"\"\n");
  CHECK(
      printed(ResultStyle::json, "SELECT 1 AS a, ARRAY['x'] AS b, MAP[1, 2] AS c, CAST(NULL AS INT) AS d") ==
      R"({"op":"+I","row":{"a":1,"b":["x"],"c":"{1=2}","d":null}})"
      "\n");
  CHECK(printed(ResultStyle::table, word_count) ==
        "+----+---+\n"
        "| w  | n |\n"
        "+----+---+\n"
        "| a  | 2 |\n"
        "| bb | 1 |\n"
        "+----+---+\n"
        "2 rows\n");
  CHECK_THAT(printed(ResultStyle::tableau, word_count), Contains("| -U | a  | 1 |\n| +U | a  | 2 |\n"));
  CHECK_THAT(printed(ResultStyle::table, "SELECT U&'\\001B[2J' AS a, '梨' AS b"),
             Contains("| \\x1b[2J | 梨 |"));
}

TEST_CASE("on a terminal an updating table is drawn over itself", "[session]") {
  const std::string text = printed(ResultStyle::table, word_count, [] { return ScreenSize{7, 80}; });
  CHECK_THAT(text, Contains("1 of 2 rows\n\r\x1b[6A\x1b[J"));
  CHECK_THAT(text, Catch::EndsWith(printed(ResultStyle::table, word_count)));
}

}  // namespace
}  // namespace weir::test
