#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "clients/files/file_system.hpp"
#include "sinks/iceberg/statistics.hpp"
#include "sinks/iceberg/transforms.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sql.hpp"
#include "weir/column_builder.hpp"

// What needs no server. In tests/iceberg, Iceberg's own library reads the tables.
namespace weir::test {
namespace {

using Catch::Contains;

std::string hadoop_table(const std::string& warehouse, std::string_view columns, std::string_view more = "") {
  return fmt::format(
      "CREATE TABLE t ({}) WITH ('connector' = 'iceberg', 'catalog-type' = 'hadoop', 'warehouse' = '{}'{});",
      columns, warehouse, more);
}

TEST_CASE("buckets are those of the hashes in Iceberg's specification") {
  const auto hash_of = [](const Column& value) {
    return iceberg::Transform{"bucket[2147483647]", value.type()}
        .apply(value, Selection::all(1))
        .at<int64_t>(0);
  };
  constexpr int64_t sign = int64_t{1} << 31U;
  CHECK(hash_of(constant<int64_t>(Type::integer(), 34)) == 2017239379);
  CHECK(hash_of(constant<Int128>(Type::decimal(4, 2), 1420)) == sign - 500754589);
  CHECK(hash_of(constant_text(Type::string(), "iceberg")) == 1210000089);
  for (const char* name : {"bucket[0]", "bucket[4", "bucket[4]x", "hour", "zorder", ""})
    CHECK_THROWS_WITH(iceberg::Transform(name, Type::date()), Contains("no partition transform"));
}

TEST_CASE("an upper bound that is cut short is still above the value") {
  const auto upper_bound = [](const Type& type, std::string_view value) {
    iceberg::Statistics statistics{type};
    statistics.add(constant_text(type, value), Selection::all(1));
    return statistics.upper_bound(2).value_or("none");
  };
  CHECK(upper_bound(Type::string(), "ab") == "ab");
  CHECK(upper_bound(Type::string(), "aéz") == "aê");
  CHECK(upper_bound(Type::string(), "a\U0010FFFFz") == "b");
  CHECK(upper_bound(Type::string(), "a\xFF") == "none");
  CHECK(upper_bound(Type::bytes(), "a\xFFz") == "b");
  CHECK(upper_bound(Type::bytes(), "\xFF\xFFz") == "none");
}

TEST_CASE("what Iceberg tables cannot do is refused by name") {
  const TemporaryFolder folder;
  const auto refusal = [&](std::string_view columns, std::string_view more = "",
                           const SqlSettings& settings = {}) {
    return sql_error(hadoop_table(folder.path(), columns, more) + "INSERT INTO t SELECT NULL", settings);
  };
  CHECK_THAT(sql_error(hadoop_table(folder.path(), "n INT") + "SELECT * FROM t"),
             Contains("'iceberg' connector cannot be read"));
  CHECK_THAT(sql_error("CREATE CATALOG c WITH ('type' = 'iceberg')"), Contains("'connector' = 'iceberg'"));
  CHECK_THAT(refusal("n INT", ", 'catalog-type' = 'hive'"), Contains("only 'hadoop' and 'rest'"));
  CHECK_THAT(refusal("n INT", ", 'catalog-type' = 'rest'"), Contains("needs the option 'uri'"));
  CHECK_THAT(refusal("n INT", ", 'format-version' = '1'"), Contains("only '2'"));
  CHECK_THAT(refusal("n INT", ", 'write.format.default' = 'orc'"), Contains("only 'parquet'"));
  CHECK_THAT(refusal("n INT", ", 'write.upsert.enabled' = 'true'"), Contains("PRIMARY KEY"));
  CHECK_THAT(refusal("n INT", ", 'write.metadata.metrics.column.n' = 'some'"), Contains("truncate(N)"));
  CHECK_THAT(refusal("n INT", ", 'catalog-table' = '../other'"), Contains("cannot name"));
  CHECK_THAT(refusal("n INT", ", 'warehouse' = 'lake'", {{"weir.nodes", "127.0.0.1:1"}}),
             Contains("relative path"));
  CHECK_THAT(refusal("n DOUBLE PRIMARY KEY NOT ENFORCED"),
             Contains("key of an Iceberg table cannot be DOUBLE"));
  CHECK_THAT(refusal("r ROW<i INTERVAL DAY>"), Contains("column `r.i`: Iceberg has no type"));
  CHECK(locate(folder.path()).files->list(folder.path()).empty());
}

TEST_CASE("the secrets of an Iceberg catalog are not shown") {
  const std::string table = hadoop_table("/lake", "n INT",
                                         ", 'credential' = 'id:hush', 'token' = 'hush', "
                                         "'s3.secret-access-key' = 'hush', 'header.Authorization' = 'hush'");
  CHECK_THAT(run_sql(table + "SHOW CREATE TABLE t").changes.front(),
             Contains("credential") && !Contains("hush"));
}

TEST_CASE("only the last change of each key reaches an Iceberg data file", "[arrow]") {
  const TemporaryFolder folder;
  run_sql(hadoop_table(folder.path(), "k INT PRIMARY KEY NOT ENFORCED, n BIGINT") +
          "INSERT INTO t SELECT k, COUNT(*) FROM (VALUES 1, 2, 1, 3, 2, 1) v (k) GROUP BY k HAVING COUNT(*) "
          "<> 2");
  const std::string files = fmt::format(
      "CREATE TABLE f (k INT, n BIGINT) WITH ('connector' = 'filesystem', 'format' = 'parquet', 'path' = "
      "'{}/default_database/t/data');",
      folder.path());
  // The rows without a count are the equality deletes.
  CHECK(run_sql(files + "SELECT * FROM f").table() == Lines{"1,", "1,3", "2,", "3,", "3,1"});
}

TEST_CASE("damaged Iceberg metadata is named, and nothing is committed on top of it", "[arrow]") {
  const TemporaryFolder folder;
  const std::string script = hadoop_table(folder.path(), "n INT") + "INSERT INTO t VALUES (1)";
  run_sql(script);
  const Location metadata = locate(folder.path() + "/default_database/t/metadata");
  const std::string name = GENERATE("v2.metadata.json", "snap-");
  for (const FileStatus& file : metadata.files->list(metadata.path)) {
    if (!file.name().starts_with(name)) continue;
    const std::string whole = read_file(file.path);
    for (const size_t size : {size_t{0}, whole.size() / 2, whole.size() - 1}) {
      write_file(file.path, whole.substr(0, size));
      CHECK_THAT(sql_error(script), Contains(file.path));
    }
  }
  CHECK_FALSE(metadata.files->status(metadata.path + "/v3.metadata.json"));
}

}  // namespace
}  // namespace weir::test
