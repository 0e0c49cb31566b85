#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/file_formats/tables.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sql.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

class DeadLetters {
protected:
  /// Runs `query` on a table `t` over a file that holds `text`.
  SqlResult run(std::string_view columns, std::string_view format, std::string_view text,
                const std::string& query, SqlSettings settings = {}, std::string_view options = "") const {
    write_file(folder / "in", text);
    settings.try_emplace("weir.dead-letter.path", folder / "dead");
    return run_sql(file_table("t", columns, folder / "in", format, options) + query, settings);
  }

  /// The line, the reason and the raw text of each.
  Lines letters(std::string_view more = "raw") const {
    return run_sql(file_table("d",
                              "(origin STRING, reason STRING, raw STRING, error STRING, raw_base64 STRING)",
                              folder / "dead", "json") +
                   fmt::format("SELECT REPLACE(origin, '{}, ', ''), reason, {} FROM d", folder / "in", more))
        .table();
  }

  TemporaryFolder folder;
};

}  // namespace

TEST_CASE_METHOD(DeadLetters, "unreadable CSV records are set aside, and the rest go on") {
  const SqlResult result =
      run("(n INT, m INT, pair ROW<a INT, b INT>, s STRING)", "csv",
          "n,m,pair,s\r\n1,1,,a\r\nx,y,,\"two\nlines\"\r\n3\r\n4,4,1;2;3,b\r\n5,5,1;2,c", "SELECT * FROM t");
  CHECK(result.table() == Lines{"1,1,,a", "5,5,\"(1, 2)\",c"});
  CHECK(result.was_told("3 unreadable rows"));
  CHECK(letters() == Lines{"line 3,unreadable,\"x,y,,\"\"two\nlines\"\"\"", "line 5,unreadable,3",
                           "line 6,unreadable,\"4,4,1;2;3,b\""});
  CHECK(letters("error").front() == "line 3,unreadable,column `n`: cannot read 'x' as INT");
}

TEST_CASE_METHOD(DeadLetters, "both halves of an unreadable update are set aside") {
  const SqlResult result = run("(n INT)", "debezium-json",
                               R"({"op":"c","after":{"n":1}})"
                               "\n"
                               R"({"op":"u","before":{"n":1},"after":{"n":"x"}})"
                               "\n{\n",
                               "SELECT * FROM t");
  CHECK(result.changes == Lines{"+I,1"});
  CHECK(letters("LEFT(raw, 2)") == Lines{R"(line 2,unreadable,"{""")", "line 3,unreadable,{"});
}

TEST_CASE_METHOD(DeadLetters, "bytes that are not text are kept exactly") {
  CHECK(run("(s STRING)", "raw", "a\nb\xFF\n", "SELECT * FROM t").table() == Lines{"a"});
  CHECK(letters("raw, raw_base64") == Lines{"line 2,unreadable,b\uFFFD,Yv8="});
}

TEST_CASE_METHOD(DeadLetters, "where errors are ignored, a bad value is still NULL") {
  CHECK(run("(n INT)", "json", "{\"n\":\"x\"}\nnonsense\n", "SELECT * FROM t", {},
            ", 'json.ignore-parse-errors' = 'true'")
            .changes == Lines{"+I,"});
  CHECK(letters() == Lines{"line 2,unreadable,nonsense"});
}

TEST_CASE_METHOD(DeadLetters, "a late row is kept as the record that it was read from") {
  const std::string query = GENERATE(
      "SELECT k, COUNT(*) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' SECOND)) GROUP BY k, "
      "window_start, window_end",
      "SELECT k, COUNT(*) FROM TABLE(HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '2' SECOND)) "
      "GROUP BY k, window_start, window_end",
      "SELECT COUNT(*) FROM t GROUP BY k, SESSION(ts, INTERVAL '1' SECOND)",
      "SELECT COUNT(*) OVER (PARTITION BY k ORDER BY ts) FROM t WHERE k < 7", "SELECT k FROM t ORDER BY ts");
  const SqlSettings settings{{"parallelism.default", GENERATE("1", "3")}, {"weir.batch.max-rows", "100"}};
  CAPTURE(query, settings);
  // Several chunks, whose later batches are copied on their way.
  std::string text;
  for (int second = 100; second < 40'000; ++second)
    text += fmt::format("{},{},unused text\n", second % 5, second == 39'000 ? 7 : second);
  const SqlResult result =
      run("(k INT, s BIGINT, note STRING, ts AS TO_TIMESTAMP_LTZ(s, 0), WATERMARK FOR ts AS ts)", "csv", text,
          query, settings);
  CHECK(result.was_told("1 late row"));
  CHECK(letters() == Lines{"line 38901,late,\"0,7,unused text\""});
}

TEST_CASE_METHOD(DeadLetters,
                 "a late row that no record holds is kept as its values, in the file that is named") {
  const std::string script = R"(
      CREATE TABLE t (n BIGINT, ts AS TO_TIMESTAMP_LTZ(MOD(n, 3) * 100, 0), WATERMARK FOR ts AS ts)
      WITH ('connector' = 'datagen', 'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '3');
      SELECT SUM(n) FROM t GROUP BY TUMBLE(ts, INTERVAL '1' SECOND))";
  for (int run = 0; run < 2; ++run) run_sql(script, {{"weir.dead-letter.path", folder / "dead/all.jsonl"}});
  CHECK(files_in(folder / "dead") == Lines{folder / "dead/all.jsonl"});
  REQUIRE(letters().size() == 2);
  CHECK_THAT(letters().front(), Contains("late,") && Contains("1970-01-01 00:00:00"));
}

}  // namespace weir::test
