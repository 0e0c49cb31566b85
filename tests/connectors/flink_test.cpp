#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "core/wording.hpp"
#include "tests/connectors/database.hpp"
#include "tests/connectors/servers.hpp"
#include "tests/support/files.hpp"

// Each script has been run by Flink too, which gave what `recorded` holds. Since it shows the bytes that were
// written, equal results mean that each engine reads what the other writes.
namespace weir::test {
namespace {

std::string script_named(const std::string& name) {
  return read_file(project_path(fmt::format("tests/connectors/flink/{}.sql", name)));
}

std::string recorded(const std::string& name, const std::string& variant) {
  return read_file(project_path(fmt::format("tests/connectors/flink/recorded/{}.{}.csv", name, variant)));
}

std::string rows_of(const std::string& script) { return joined(run_sql(script).table(), "\n") + '\n'; }

}  // namespace

TEST_CASE("every type goes to Kafka byte for byte as from Flink, and is read back", "[kafka]") {
  const auto [name, format] = GENERATE(table<std::string, std::string>({{"sample", "json"},
                                                                        {"sample", "avro"},
                                                                        {"sample", "canal-json"},
                                                                        {"sample", "debezium-json"},
                                                                        {"sample", "maxwell-json"},
                                                                        {"flat", "csv"},
                                                                        {"flat", "json"},
                                                                        {"multiset", "json"},
                                                                        {"multiset", "avro"}}));
  const KafkaTopic topic;
  std::string options =
      fmt::format("'key.format' = '{}', 'value.format' = '{}'", format.substr(format.find('-') + 1), format);
  if (format == "avro") options += ", 'value.avro.timestamp_mapping.legacy' = 'false'";
  const std::string script =
      replaced(replaced(script_named(name), "$topic", topic.options()), "$format", options);
  CHECK(rows_of(script) == recorded(name, format));

  const std::string tables = script.substr(0, script.find("INSERT INTO"));
  CHECK(rows_of(tables + "SELECT * FROM encoded WHERE id < 4;") ==
        rows_of(tables + "SELECT * FROM sample_rows;"));
}

TEST_CASE("a database holds every type as it does from Flink, and gives back what it gives Flink", "[jdbc]") {
  const auto [name, server] = GENERATE(
      table<std::string, std::string>({{"jdbc", "mariadb"}, {"jdbc", "postgres"}, {"arrays", "postgres"}}));
  Database database{server == "mariadb" ? Database::Kind::mariadb : Database::Kind::postgres};
  const std::string set_up = script_named(server);
  for (size_t start = 0, end = 0; (end = set_up.find(";\n", start)) != std::string::npos; start = end + 2)
    database.execute(set_up.substr(start, end - start));
  CHECK(rows_of(replaced(script_named(name), "$table", database.options("encoded"))) ==
        recorded(name, server));
}

}  // namespace weir::test
