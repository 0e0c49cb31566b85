#include <filesystem>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "core/sql_text.hpp"
#include "tests/support/files.hpp"
#include "weir/result_printer.hpp"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

const std::string numbers =
    "CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'fields.n.kind' = 'sequence',"
    " 'fields.n.start' = '1', 'fields.n.end' = '2');";
const std::string default_folder = "default_catalog/default_database/";

/// A session whose catalog is in a folder.
class Visit {
public:
  explicit Visit(const std::string& folder) { session_.keep_catalog_in(folder, *printer_); }

  /// The results as CSV, with the notices since the last call and any error.
  std::string run(const std::string& sql) {
    try {
      session_.run({"test.sql", sql}, *printer_);
    } catch (const Error& error) {
      text_ += error.report();
    }
    return std::exchange(text_, {});
  }

private:
  std::string text_;
  std::function<void(std::string_view)> append_ = [this](std::string_view part) { text_ += part; };
  std::unique_ptr<SessionListener> printer_ = make_result_printer(ResultStyle::csv, {append_, append_});
  Session session_;
};

std::map<std::string, std::string> sql_files_in(const std::string& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator{folder}) {
    if (entry.path().extension() == ".sql")
      files[entry.path().lexically_relative(folder)] = read_file(entry.path());
  }
  return files;
}

/// What made the stored files.
const std::string fixture_script = numbers + R"(
CREATE CATALOG archive WITH ('type' = 'generic_in_memory', 'default-database' = 'old');
CREATE DATABASE sales COMMENT 'it''s kept' WITH ('owner' = 'finance');
CREATE TABLE sales.orders (
  id BIGINT COMMENT 'from the till', region STRING, lines ARRAY<ROW<`item name` STRING, days INT NOT NULL>>,
  price DECIMAL(10, 2), taxed AS (price + 1) * 1.25, at TIMESTAMP_LTZ(3) METADATA FROM 'timestamp' VIRTUAL,
  WATERMARK FOR at AS at - INTERVAL '5' SECONDS, PRIMARY KEY (id) NOT ENFORCED
) COMMENT '订单' PARTITIONED BY (region) WITH ('connector' = 'kafka', 'properties.sasl.password' = '${env:UNSET}');
CREATE TABLE archive.old.`../订单 2024` WITH ('connector' = 'blackhole');
CREATE VIEW doubled (twice) COMMENT 'even' AS SELECT n * 2 FROM numbers;
CREATE VIEW sales.all_doubled AS SELECT * FROM doubled;
)";

const std::string fixture_questions = R"(
SHOW CATALOGS; SHOW DATABASES; SHOW TABLES; SHOW TABLES FROM archive.old;
SHOW CREATE TABLE sales.orders; DESCRIBE sales.orders; SHOW CREATE VIEW doubled; SELECT * FROM sales.all_doubled;
USE CATALOG archive; SHOW CURRENT DATABASE)";

TEST_CASE("the stored catalog still opens, and is what weir writes", "[catalog]") {
  const TemporaryFolder folder;
  const std::string stored = project_path("tests/sql/catalog");
  Visit writer{folder.path()};
  REQUIRE(writer.run(fixture_script).empty());
  CHECK(sql_files_in(folder.path()) == sql_files_in(stored));
  const std::string answers = Visit{stored}.run(fixture_questions);
  CHECK_THAT(answers, Contains("op,twice\n+I,2\n+I,4\n") && Contains("+I,old\n") && !Contains("error"));
  CHECK(answers == writer.run(fixture_questions));
}

TEST_CASE("every change is kept, and nothing temporary", "[catalog]") {
  const TemporaryFolder folder;
  REQUIRE(Visit{folder / "new"}
              .run(numbers +
                   "CREATE TEMPORARY VIEW passing AS SELECT 1; CREATE TABLE gone (a INT); DROP TABLE gone;"
                   "CREATE DATABASE d; CREATE TABLE d.t (a INT); DROP DATABASE d CASCADE;"
                   "ALTER TABLE numbers ADD (m AS n + 10); ALTER TABLE numbers RENAME TO counted")
              .empty());
  CHECK(sql_files_in(folder / "new").size() == 1);
  CHECK(Visit{folder / "new"}.run("SHOW TABLES; SELECT m FROM counted") ==
        "op,table name\n+I,counted\nop,m\n+I,11\n+I,12\n");
}

TEST_CASE("any name makes a file of its own, inside the folder", "[catalog]") {
  const TemporaryFolder folder;
  const std::string long_name(400, '/');
  const std::vector<std::string> names{"..", "../../../up", ".hidden", "_x",   "a.sql",   "a",
                                       "A",  "%41",         "a b\n`c", "学生", long_name, long_name + "x"};
  Visit writer{folder / "catalog"};
  for (const std::string& name : names) {
    const std::string sql =
        fmt::format("CREATE DATABASE {0}; CREATE VIEW {0}.{0} AS SELECT 7 AS {0}", quote_identifier(name));
    REQUIRE(writer.run(sql).empty());
  }
  CHECK(sql_files_in(folder / "catalog/default_catalog").size() == 2 * names.size());
  Visit reader{folder / "catalog"};
  for (const std::string& name : names)
    CHECK_THAT(reader.run("USE " + quote_identifier(name) + "; TABLE " + quote_identifier(name)),
               Contains("+I,7"));
}

TEST_CASE("a kept view means what it meant", "[catalog]") {
  const TemporaryFolder folder;
  REQUIRE(Visit{folder.path()}
              .run(numbers +
                   "CREATE VIEW z (m) AS SELECT * FROM numbers; CREATE VIEW a AS SELECT m + 1 AS k FROM z;"
                   "ALTER TABLE numbers ADD (other AS 'x' FIRST)")
              .empty());
  CHECK(Visit{folder.path()}.run("TABLE a") == "op,k\n+I,2\n+I,3\n");

  SECTION("also after its table was away") {
    Visit{folder.path()}.run("DROP TABLE numbers");
    CHECK_THAT(Visit{folder.path()}.run("TABLE a"), Contains("unknown table `numbers`"));
    CHECK(Visit{folder.path()}.run(numbers + "TABLE a") == "op,k\n+I,2\n+I,3\n");
  }
}

TEST_CASE("only its owner can read a kept password", "[catalog]") {
  const TemporaryFolder folder;
  const std::string file = folder / (default_folder + "t.sql");
  write_file(file, "CREATE TABLE t (a INT)");
  REQUIRE(
      Visit{folder.path()}.run("ALTER TABLE t SET ('password' = 'hunter2', 'url' = '${env:HOME}')").empty());
  CHECK_THAT(read_file(file), Contains("'hunter2'") && Contains("'${env:HOME}'"));
  CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE("people may edit the files", "[catalog]") {
  const TemporaryFolder folder;
  const std::string file = folder / (default_folder + "v.sql");
  Visit visit{folder.path()};
  write_file(file, "\xEF\xBB\xBF-- mine\r\ncreate view v as\r\n\tselect 1 as n -- no semicolon");
  for (const char* litter : {"v.sql~", ".v.sql.swp", ".#v.sql", "#v.sql#", "README"})
    write_file(folder / (default_folder + litter), "litter");
  CHECK(visit.run("TABLE v") == "op,n\n+I,1\n");
  write_file(file, "\xEF\xBB\xBF-- mine\r\ncreate view v as\r\n\tselect 2 as n -- no semicolon");
  CHECK(visit.run("TABLE v") == "op,n\n+I,2\n");
  fs::remove(file);
  CHECK(visit.run("SHOW TABLES") == "op,table name\n");
}

TEST_CASE("a file that cannot be used is named once, left out and left alone", "[catalog]") {
  const auto [text, reason] = GENERATE(table<std::string, std::string>({
      {"CREATE TABLE t (\n a INT,, b INT)", "t.sql:2 is left out"},
      {"", "no CREATE"},
      {"CREATE TABLE u (a INT)", "belongs in " + default_folder + "u.sql"},
      {"CREATE TABLE t (a INT); CREATE TABLE u (a INT)", "only one CREATE"},
      {"INSERT INTO numbers VALUES 1", "expected a CREATE"},
  }));
  const TemporaryFolder folder;
  const std::string file = folder / (default_folder + "t.sql");
  write_file(file, text);
  Visit visit{folder.path()};
  CHECK_THAT(visit.run(numbers), Contains(reason));
  CHECK_THAT(visit.run("CREATE TABLE t (a INT)"), Contains("would overwrite"));
  CHECK(visit.run("SHOW TABLES") == "op,table name\n+I,numbers\n");
  CHECK(read_file(file) == text);
}

TEST_CASE("sessions that share a folder lose none of each other's changes", "[catalog]") {
  const TemporaryFolder folder;
  Visit{folder.path()}.run("CREATE TABLE t (a INT)");
  std::array<std::string, 2> complaints;
  const auto add_columns = [&](size_t who) {
    Visit visit{folder.path()};
    for (size_t i = 0; i < 20; ++i)
      complaints.at(who) += visit.run("ALTER TABLE t ADD (c" + std::to_string((2 * i) + who) + " INT)");
  };
  std::thread other{add_columns, 0};
  add_columns(1);
  other.join();
  CHECK(complaints == std::array<std::string, 2>{});
  CHECK(std::ranges::count(Visit{folder.path()}.run("DESCRIBE t"), '\n') == 1 + 41);
}

TEST_CASE("nothing is created in a database that another session has dropped", "[catalog]") {
  const TemporaryFolder folder;
  Visit first{folder.path()};
  first.run("CREATE DATABASE d; USE d");
  Visit{folder.path()}.run("DROP DATABASE d");
  CHECK_THAT(first.run("CREATE TABLE t (a INT)"), Contains("database `d` does not exist"));
  CHECK(sql_files_in(folder.path()).empty());
}

}  // namespace
}  // namespace weir::test
