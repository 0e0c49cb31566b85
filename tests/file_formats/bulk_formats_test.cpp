#include <csignal>
#include <cstdlib>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "sources/filesystem/filesystem.hpp"
#include "tests/cli/weir_process.hpp"
#include "tests/file_formats/tables.hpp"
#include "tests/support/sql.hpp"
#include "weir/format.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

std::string fixture(std::string_view name) {
  return project_path(fmt::format("tests/file_formats/flink/{}", name));
}

std::string like_sample(std::string_view name, std::string_view path, std::string_view options) {
  return fmt::format("CREATE TABLE {} WITH ('connector' = 'filesystem', 'path' = '{}', {}) LIKE sample;",
                     name, path, options);
}

/// Declares `sample_rows`, and a table `t` of the same columns.
std::string sample_table(std::string_view path, std::string_view options) {
  return read_file(fixture("sample.sql")) +
         like_sample("sample_rows", fixture("sample.json"), "'format' = 'json'") +
         like_sample("t", path, options);
}

Lines sample_rows() {
  return run_sql(sample_table("unused", "'format' = 'json'") + "SELECT * FROM sample_rows").changes;
}

std::string numbers(int count, int64_t rows_per_second = 1'000'000'000) {
  return fmt::format(
      "CREATE TABLE numbers (n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '{}', "
      "'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '{}');",
      rows_per_second, count);
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs between the jobs of a test.
/// Sets a variable of the environment, for the programs that are started while it lives.
class Variable {
public:
  Variable(const char* name, const std::string& value) : name_{name} { setenv(name, value.c_str(), 1); }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { unsetenv(name_); }

private:
  const char* name_;
};
// NOLINTEND(concurrency-mt-unsafe)

void check_killed_writers(const std::string& format) {
  const TemporaryFolder folder;
  const std::string table =
      file_table("t", "(n BIGINT, k BIGINT) PARTITIONED BY (k)", folder / "out", format);
  const std::string script = numbers(6000, 6000) + table + "INSERT INTO t SELECT n, MOD(n, 3) FROM numbers;";
  const std::vector<std::string> arguments{"run", "-", "-Dexecution.checkpointing.interval=20ms",
                                           "-Dexecution.checkpointing.dir=" + folder / "state"};
  write_file(folder / "out/_start", "");
  for (int kill = 0; kill < 3; ++kill) {
    const size_t before = files_in(folder / "out").size();
    WeirProcess process{arguments, script};
    for (int waits = 0; files_in(folder / "out").size() < before + 4; ++waits) {
      REQUIRE(waits < 6000);
      std::this_thread::sleep_for(std::chrono::milliseconds{5});
    }
    process.signal(SIGKILL);
    process.wait();
  }
  REQUIRE(WeirProcess{arguments, script}.wait().status == 0);
  CHECK(run_sql(table + "SELECT COUNT(*), COUNT(DISTINCT n), SUM(n) FROM t").table() ==
        Lines{"6000,6000,18003000"});
}

}  // namespace

TEST_CASE("the files that Flink wrote are read as the rows that it was given", "[arrow]") {
  const auto [file, format] = GENERATE(table<std::string, std::string>(
      {{"int96.parquet", "'format' = 'parquet', 'parquet.utc-timezone' = 'true'"},
       {"int64.parquet", "'format' = 'parquet', 'parquet.utc-timezone' = 'true'"},
       {"sample.orc", "'format' = 'orc'"}}));
  CAPTURE(file);
  CHECK(run_sql(sample_table(fixture(file), format) + "SELECT * FROM t").changes == sample_rows());
}

TEST_CASE("every type comes back from Parquet and ORC as it was written", "[arrow]") {
  const std::string format = GENERATE(
      "'format' = 'parquet'",
      "'format' = 'parquet', 'parquet.compression' = 'ZSTD', 'parquet.enable.dictionary' = 'false'",
      "'format' = 'parquet', 'parquet.compression' = 'LZ4', 'parquet.write.int64.timestamp' = 'true'",
      "'format' = 'orc'", "'format' = 'orc', 'orc.compress' = 'SNAPPY'",
      "'format' = 'orc', 'orc.compress' = 'LZ4'");
  CAPTURE(format);
  const TemporaryFolder folder;
  const std::string script = sample_table(folder.path(), format) + "INSERT INTO t SELECT * FROM sample_rows;";
  CHECK(run_sql(script + "SELECT * FROM t").changes == sample_rows());
}

TEST_CASE("columns are found by name, and only those that are used are read", "[arrow]") {
  const auto [file, format] =
      GENERATE(table<std::string, std::string>({{"int96.parquet", "parquet"}, {"sample.orc", "orc"}}));
  const std::string table = file_table("t",
                                       "(place ROW<added INT, City STRING>, ID BIGINT, added DATE, name INT, "
                                       "price DECIMAL(4, 1), small TINYINT)",
                                       fixture(file), format);
  CHECK(run_sql(table + "SELECT ID, place.City, added, price FROM t WHERE ID IN (2, 3)").table() ==
        Lines{"2,Bergen,,-163.8", "3,,,"});
  CHECK(run_sql(table + "SELECT ID, place.added FROM t WHERE place IS NULL").table() == Lines{"3,"});
  CHECK(run_sql(table + "SELECT COUNT(*) FROM t").table() == Lines{"4"});
  CHECK_THAT(sql_error(table + "SELECT name FROM t"),
             Contains(file + ": column `name` is declared as INT, but the file holds STRING"));
  CHECK_THAT(sql_error(table + "SELECT small FROM t"),
             Contains("row group 1: column `small`: a value is out of range for TINYINT"));
  CHECK_THAT(sql_error(file_table("t", "(other INT)", fixture(file), format) + "SELECT * FROM t"),
             Contains("none of the table's columns") && Contains("id, flag"));
  CHECK_THAT(sql_error(file_table("t", "(seen TIMESTAMP(9))", fixture(file), format) + "SELECT * FROM t"),
             Contains("the years 1678 to 2261"));
}

TEST_CASE("row groups come in order, and a file resumes at any row", "[arrow]") {
  const auto [format, options] = GENERATE(table<std::string, std::string>(
      {{"parquet", ", 'parquet.block.size' = '300000'"}, {"orc", ", 'orc.stripe.size' = '100000'"}}));
  const TemporaryFolder folder;
  const std::string table = file_table("t", "(n BIGINT, name STRING)", folder.path(), format, options);
  const SqlResult result = run_sql(numbers(150'000) + table + R"(
      INSERT INTO t SELECT n, CASE WHEN MOD(n, 7) > 0 THEN 'a long enough name ' || CAST(MOD(n, 5) AS STRING) END FROM numbers;
      SELECT * FROM t WHERE MOD(n, 10) = 1)");
  Lines expected;
  for (int n = 1; n <= 150'000; n += 10)
    expected.push_back(n % 7 > 0 ? fmt::format("+I,{},a long enough name 1", n) : fmt::format("+I,{},", n));
  CHECK((result.changes == expected));

  const Source source =
      filesystem_source({.columns = {{"n", Type::bigint()}},
                         .options = {{"path", folder.path()}, {"format", format}},
                         .formats = std::make_shared<FormatRegistry>(FormatRegistry::built_in())})
          .scan({});
  const std::string file = files_in(folder.path()).at(0);
  for (const int64_t row : {0, 1, 16'384, 77'777, 149'999}) {
    const Chunk chunk = source.make_reader({})->open({file, std::to_string(row)})->fetch().value();
    const Batch batch = chunk.decode();
    CHECK(batch.column(0).at<int64_t>(batch.rows()[0]) == row + 1);
    CHECK(chunk.position == std::to_string(row + batch.size()));
  }
  CHECK_THROWS_WITH(source.make_reader({})->open({file, "150001"}), Contains("is shorter than it was"));
}

TEST_CASE("a damaged file, or a value that the format cannot hold, is named", "[arrow]") {
  const auto [file, format] =
      GENERATE(table<std::string, std::string>({{"int96.parquet", "parquet"}, {"sample.orc", "orc"}}));
  const TemporaryFolder folder;
  for (const std::string& bytes : {read_file(fixture(file)).substr(0, 900), std::string{"id\n1\n"}}) {
    write_file(folder / "bad", bytes);
    CHECK_THAT(sql_error(file_table("t", "(id INT)", folder / "bad", format) + "SELECT * FROM t"),
               Contains("/bad: this is not a sound"));
  }
  CHECK_THAT(sql_error(file_table("t", "(m MAP<STRING, INT>)", folder / "maps", format) +
                       "INSERT INTO t VALUES (MAP[CAST(NULL AS STRING), 1])"),
             Contains("column `m.key`") && Contains("cannot hold NULL"));
  CHECK_THAT(sql_error(file_table("t", "(n BIGINT)", folder / "updates", format) + numbers(3) +
                       "INSERT INTO t SELECT COUNT(*) FROM numbers"),
             Contains("insert"));
}

TEST_CASE("a date beyond the calendar, which stands for infinity in other programs, is refused", "[arrow]") {
  const TemporaryFolder folder;
  run_sql(file_table("t", "(d INT)", folder.path(), "parquet") + "INSERT INTO t VALUES (2147483647)");
  CHECK_THAT(sql_error(file_table("t", "(d DATE)", folder.path(), "parquet") + "SELECT * FROM t"),
             Contains("column `d`: a value is out of range for DATE"));
}

TEST_CASE("Parquet timestamps are instants of the machine's zone, unless they are declared UTC", "[arrow]") {
  const Variable zone{"TZ", "Asia/Tokyo"};
  const auto first_row = [](std::string_view options) {
    const std::string script =
        file_table("t", "(id INT, seen TIMESTAMP(3))", fixture("int96.parquet"), "parquet", options);
    return WeirProcess{{"run", "--output", "csv", "-"}, script + "SELECT seen FROM t WHERE id = 1;"}
        .wait()
        .output;
  };
  CHECK_THAT(first_row(""), Contains("2025-03-15 03:30:00.123"));
  CHECK_THAT(first_row(", 'parquet.utc-timezone' = 'true'"), Contains("2025-03-14 18:30:00.123"));
}

TEST_CASE("bulk files roll by size, and many partitions are written side by side", "[arrow]") {
  const std::string format = GENERATE("parquet", "orc");
  const TemporaryFolder folder;
  const std::string rolled =
      file_table("t", "(n BIGINT)", folder / "rolled", format, ", 'sink.rolling-policy.file-size' = '100kb'");
  CHECK(run_sql(numbers(60'000) + rolled + "INSERT INTO t SELECT * FROM numbers; SELECT SUM(n) FROM t")
            .table() == Lines{"1800030000"});
  CHECK(files_in(folder / "rolled").size() > 2);

  const std::string parted =
      file_table("t", "(n BIGINT, k BIGINT) PARTITIONED BY (k)", folder / "parted", format);
  CHECK(run_sql(
            numbers(9000) + parted +
            "INSERT INTO t SELECT n, MOD(n, 300) FROM numbers; SELECT COUNT(*) FROM t WHERE MOD(n, 300) = k")
            .table() == Lines{"9000"});
  CHECK(files_in(folder / "parted").size() == 300);
}

TEST_CASE("Parquet and ORC files hold each row once, whenever the job is killed", "[arrow]") {
  check_killed_writers(GENERATE("parquet", "orc"));
}

TEST_CASE("Avro files hold each row once, whenever the job is killed") { check_killed_writers("avro"); }

TEST_CASE("Avro files come back as they were written") {
  const std::string codec = GENERATE("snappy", "deflate", "null");
  const TemporaryFolder folder;
  const std::string table = file_table("t", "(n BIGINT, tags ARRAY<STRING>)", folder.path(), "avro",
                                       ", 'avro.codec' = '" + codec + "'");
  CHECK(run_sql(numbers(30'000) + table +
                "INSERT INTO t SELECT n, ARRAY['tag', CAST(n AS STRING)] FROM numbers;"
                "SELECT SUM(n) FROM t WHERE tags[2] = CAST(n AS STRING)")
            .table() == Lines{"450015000"});
  CHECK_THAT(read_file(files_in(folder.path()).at(0)), Contains(codec));
}

TEST_CASE("without the Arrow module, its formats say how to add it") {
  const TemporaryFolder folder;
  const Variable modules{"WEIR_MODULE_PATH", folder.path()};
  const auto ending =
      WeirProcess{{"run", "-"}, file_table("t", "(n INT)", folder.path(), "parquet") + "SELECT * FROM t;"}
          .wait();
  CHECK(ending.status == 1);
  CHECK_THAT(ending.errors, Contains("need Apache Arrow") && Contains("install micromamba"));
}

}  // namespace weir::test
