#include <chrono>
#include <cstdio>

#include <catch2/catch.hpp>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "tests/support/files.hpp"
#include "tests/support/sql.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

std::string generated(std::string_view columns, std::string_view options,
                      std::string_view query = "SELECT * FROM g") {
  return fmt::format("CREATE TABLE g ({}) WITH ('connector' = 'datagen', {}); {};", columns, options, query);
}

/// What a script writes to the file descriptor `stream`.
std::string output_of(const std::string& script, int stream = STDOUT_FILENO) {
  const TemporaryFolder folder;
  std::fflush(nullptr);
  const int saved = dup(stream);
  const int file = creat((folder / "out").c_str(), S_IRWXU);
  dup2(file, stream);
  const std::string error = sql_error(script);
  dup2(saved, stream);
  close(saved);
  close(file);
  return error + read_file(folder / "out");
}

std::string printed(std::string_view query, std::string_view options = "", int stream = STDOUT_FILENO) {
  return output_of(fmt::format("CREATE TABLE p WITH ('connector' = 'print'{}) AS {};", options, query),
                   stream);
}

}  // namespace

TEST_CASE("a generated table ends with its shortest sequence", "[datagen]") {
  const std::string script = generated("n INT, s STRING, b BYTES, d DECIMAL(5, 2), f DOUBLE", R"(
      'fields.n.kind' = 'sequence', 'fields.n.start' = '-1', 'fields.n.end' = '100',
      'fields.s.kind' = 'sequence', 'fields.s.start' = '9', 'fields.s.end' = '10',
      'fields.b.kind' = 'sequence', 'fields.b.start' = '255', 'fields.b.end' = '300',
      'fields.d.kind' = 'sequence', 'fields.d.start' = '1', 'fields.d.end' = '5',
      'fields.f.kind' = 'sequence', 'fields.f.start' = '1', 'fields.f.end' = '5')");
  const std::string parallelism = GENERATE("1", "4");
  CHECK(run_sql(script, {{"parallelism.default", parallelism}}).changes ==
        Lines{"+I,-1,9,x'00000000000000ff',1.00,1.0", "+I,0,10,x'0000000000000100',2.00,2.0"});
}

TEST_CASE("random values fill their ranges and stay inside them", "[datagen]") {
  const auto summary = [](std::string_view column, std::string_view options, std::string_view value) {
    const std::string query = fmt::format("SELECT MIN({0}), MAX({0}) FROM g", value);
    const std::string all =
        fmt::format("'number-of-rows' = '2000', 'rows-per-second' = '9999999' {}", options);
    return run_sql(generated(column, all, query)).table().at(0);
  };
  CHECK(summary("x BIGINT", ", 'fields.x.min' = '-2', 'fields.x.max' = '2'", "x") == "-2,2");
  CHECK(summary("x DECIMAL(3, 1)", ", 'fields.x.min' = '99.5'", "x") == "99.5,99.9");
  CHECK(summary("x DECIMAL(38, 0)", "", "x > 0") == "FALSE,TRUE");
  CHECK(summary("x FLOAT", ", 'fields.x.min' = '1', 'fields.x.max' = '3'", "FLOOR(x)") == "1.0,2.0");
  CHECK(summary("x BOOLEAN", "", "x") == "FALSE,TRUE");
  CHECK(summary("x STRING", "", "CHAR_LENGTH(x)") == "100,100");
  CHECK(summary("x VARCHAR(20)", ", 'fields.x.var-len' = 'true'", "CHAR_LENGTH(x)") == "1,20");
  CHECK(summary("x INT", ", 'fields.x.null-rate' = '0.5'", "x IS NULL") == "FALSE,TRUE");
  CHECK(summary("x ARRAY<INT>", ", 'fields.x.element.min' = '4', 'fields.x.element.max' = '5'", "x[3]") ==
        "4,5");
  CHECK(summary("x MAP<BOOLEAN, STRING>", "", "CARDINALITY(x)") == "1,2");
  CHECK(summary("x ROW<y INT>", ", 'fields.x.y.min' = '7', 'fields.x.y.max' = '8'", "g.x.y") == "7,8");
  CHECK(summary("x TIMESTAMP_LTZ(3)", ", 'fields.x.max-past' = '2 h'", "x < NOW() - INTERVAL '1' HOUR") ==
        "FALSE,TRUE");
}

TEST_CASE("rows are generated no faster than asked", "[datagen]") {
  const auto began = std::chrono::steady_clock::now();
  CHECK(run_sql(generated("t TIME, d DATE, m MULTISET<INT>",
                          "'number-of-rows' = '21', 'rows-per-second' = '100'"))
            .changes.size() == 21);
  CHECK(std::chrono::steady_clock::now() - began >= std::chrono::milliseconds{199});
}

TEST_CASE("datagen refuses options that do not suit a column", "[datagen]") {
  CHECK_THAT(sql_error(generated("n INT", "'fields.m.max' = '1'")), Contains("did you mean `fields.n.max`"));
  CHECK_THAT(sql_error(generated("n INT", "'fields.n.length' = '1'")),
             Contains("does not apply to a random INT"));
  CHECK_THAT(sql_error(generated("n TINYINT", "'fields.n.max' = '128'")), Contains("does not fit TINYINT"));
  CHECK_THAT(sql_error(generated("n INT", "'fields.n.min' = '2', 'fields.n.max' = '1'")),
             Contains("above the maximum"));
  CHECK_THAT(sql_error(generated("n INT", "'fields.n.kind' = 'sequence'")),
             Contains("needs `fields.n.start`"));
  CHECK_THAT(sql_error(generated("s CHAR(2)", "'fields.s.length' = '3'")), Contains("does not fit CHAR(2)"));
  CHECK_THAT(sql_error(generated("a ARRAY<STRING>", "'fields.a.length' = '1000000'")),
             Contains("over 64 MB"));
}

TEST_CASE("print spells values as Flink does", "[print]") {
  CHECK(printed("SELECT TRUE, CAST(NULL AS INT), 1.50, CAST(0.00000001 AS DECIMAL(20, 10)), 1e10, x'01ff'") ==
        "+I[true, null, 1.50, 1.00E-8, 1.0E10, [1, -1]]\n");
  CHECK(printed("SELECT DATE '2024-02-29', TIME '13:45:00', TIME '13:45:01', TO_TIMESTAMP_LTZ(60000, 3)") ==
        "+I[2024-02-29, 13:45, 13:45:01, 1970-01-01T00:01:00Z]\n");
  CHECK(printed("SELECT TIMESTAMP '2024-02-29 13:45:00', TIMESTAMP '2024-02-29 13:45:00.1234'") ==
        "+I[2024-02-29T13:45, 2024-02-29T13:45:00.123400]\n");
  CHECK(printed("SELECT INTERVAL '1-2' YEAR TO MONTH, INTERVAL '1 02:03:04.5' DAY TO SECOND") ==
        "+I[P14M, PT26H3M4.5S]\n");
  CHECK(printed("SELECT ARRAY[1, NULL], MAP['a', 1], ROW(1, 'x')") == "+I[[1, null], {a=1}, +I[1, x]]\n");
}

TEST_CASE("print shows every change, on the stream asked for", "[print]") {
  constexpr std::string_view count = "SELECT COUNT(*) AS n FROM (VALUES 1, 2)";
  CHECK(printed(count, ", 'print-identifier' = 'n'") == "n> +I[1]\nn> -U[1]\nn> +U[2]\n");
  CHECK(printed("SELECT 1", ", 'standard-error' = 'true'", STDERR_FILENO) == "+I[1]\n");
  CHECK_THAT(printed("SELECT 1", ", 'sink.parallelism' = '2'"), Catch::Matches(R"([12]> \+I\[1\]\n)"));
}

TEST_CASE("blackhole has every column computed", "[blackhole]") {
  constexpr std::string_view script =
      "CREATE TABLE b WITH ('connector' = 'blackhole') AS SELECT CAST(s AS INT) AS n FROM (VALUES '1', '{}') "
      "t (s);";
  CHECK(sql_error(fmt::format(script, "2")).empty());
  CHECK_THAT(sql_error(fmt::format(script, "x")), Contains("x"));
}

}  // namespace weir::test
