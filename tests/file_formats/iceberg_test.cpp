#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "clients/files/file_system.hpp"
#include "clients/iceberg/catalog.hpp"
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

/// The first file in `folder` that has `part` in its name.
std::string file_named(const std::string& folder, std::string_view part) {
  for (const FileStatus& file : locate(folder).files->list(folder)) {
    if (file.name().find(part) != std::string_view::npos) return file.path;
  }
  return {};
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
  CHECK_THAT(refusal("n INT", ", 'branch' = ''"), Contains("cannot be empty"));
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

TEST_CASE("Iceberg metadata that contradicts itself is refused", "[arrow]") {
  const auto [good, bad, message] = GENERATE(table<std::string, std::string, std::string>({
      {R"("last-sequence-number":1)", R"("last-sequence-number":0)", "below that of the snapshot"},
      {R"("last-sequence-number":1)", R"("last-sequence-number":9223372036854775807)", "out of range"},
      {R"("location":)", R"("location":"","unread":)", "`location` is empty"},
      {R"("id":2)", R"("id":1)", "two fields have the id 1"},
      {R"("type":"struct")", R"("type":"union")", "'union' is not supported"},
      {R"({"spec-id":0)", R"({"spec-id":2147483647)", "out of range"},
  }));
  const TemporaryFolder folder;
  // With these, nothing goes to the table's location.
  const std::string paths =
      fmt::format(", 'write.data.path' = '{0}/d', 'write.metadata.path' = '{0}/m'", folder.path());
  const std::string script =
      hadoop_table(folder.path(), "a INT, b INT", paths) + "INSERT INTO t VALUES (1, 2)";
  run_sql(script);
  const std::string path = folder.path() + "/default_database/t/metadata/v2.metadata.json";
  std::string text = read_file(path);
  write_file(path, text.replace(text.find(good), good.size(), bad));
  CHECK_THAT(sql_error(script), Contains(path) && Contains(message));
}

TEST_CASE("an Iceberg manifest or list without its records is refused", "[arrow]") {
  const TemporaryFolder folder;
  const std::string script =
      hadoop_table(folder.path(), "n INT", ", 'commit.manifest.min-count-to-merge' = '2'") +
      "INSERT INTO t VALUES (1)";
  run_sql(script);
  const std::string metadata = folder.path() + "/default_database/t/metadata";
  constexpr size_t marker_size = 16;
  const auto cut_after_header = [](const std::string& path) {
    const std::string whole = read_file(path);
    write_file(path, whole.substr(0, whole.find(whole.substr(whole.size() - marker_size)) + marker_size));
  };
  SECTION("a list that is cut") {
    cut_after_header(file_named(metadata, "snap-"));
    CHECK_THAT(sql_error(script), Contains("lists no manifests"));
  }
  SECTION("a manifest that is cut") {
    const std::string manifest = file_named(metadata, "-weir.avro");
    run_sql(script);
    cut_after_header(manifest);
    CHECK_THAT(sql_error(script), Contains(manifest) && Contains("is listed with"));
  }
  SECTION("a list of one null") {
    const std::string schema = R"(["null",{"type":"record","name":"m","fields":[
        {"name":"manifest_path","type":"string"},{"name":"manifest_length","type":"long"},
        {"name":"partition_spec_id","type":"int"}]}])";
    const std::string marker(marker_size, 'm');
    const size_t zigzag_size = 2 * schema.size();
    write_file(
        file_named(metadata, "snap-"),
        fmt::format("Obj\1\2\26avro.schema{0}{1}{2}{3}{4}\2\2{3}{4}", static_cast<char>(zigzag_size | 128U),
                    static_cast<char>(zigzag_size >> 7U), schema, '\0', marker));
    CHECK_THAT(sql_error(script), Contains("one of its records is null"));
  }
}

TEST_CASE("a slow writer does not commit under the name of a version that was removed", "[arrow]") {
  const TemporaryFolder folder;
  const std::string script = hadoop_table(folder.path(), "n INT",
                                          ", 'write.metadata.delete-after-commit.enabled' = 'true', "
                                          "'write.metadata.previous-versions-max' = '1'") +
                             "INSERT INTO t VALUES (1)";
  run_sql(script);
  iceberg::TableFiles files{{}};
  const auto slow = iceberg::hadoop_entry(files, "file://" + folder.path(), {{"default_database"}, "t"});
  const iceberg::TableMetadata base = slow->load().value();
  for (int i = 0; i < 4; ++i) run_sql(script);
  CHECK_FALSE(slow->commit(base, {.properties = {{"late", "yes"}}}));
  CHECK(slow->load().value().snapshots.size() == 5);
}

}  // namespace
}  // namespace weir::test
