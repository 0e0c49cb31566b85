#include "tests/connectors/database.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "clients/jdbc/url.hpp"
#include "core/wording.hpp"
#include "tests/support/server_control.hpp"

namespace weir::test {

Database::Database(Kind kind) : kind_{kind} {
  const jdbc::Server server = jdbc::parse_url(url() + "?user=weir&password=weir");
  connection_ = server.dialect->connect(server);
}

std::string Database::address() const { return server_address(is_postgres() ? "postgres" : "mariadb"); }

std::string Database::url() const {
  return fmt::format("jdbc:{}://{}/weir", is_postgres() ? "postgresql" : "mysql", address());
}

std::string Database::options(std::string_view name) const {
  return fmt::format(
      "'connector' = 'jdbc', 'url' = '{}', 'table-name' = '{}', 'username' = 'weir', 'password' = 'weir'",
      url(), name);
}

void Database::create(std::string_view name, std::string_view columns, std::string_view values) {
  execute(fmt::format("DROP TABLE IF EXISTS {}", name));
  execute(fmt::format("CREATE TABLE {} ({})", name, columns));
  if (!values.empty()) execute(fmt::format("INSERT INTO {} VALUES {}", name, values));
}

Lines Database::rows(const std::string& query) {
  connection_->query(query, {});
  return rows_of(*connection_);
}

Lines rows_of(jdbc::Connection& connection) {
  const auto text_of = [](const jdbc::Cell& cell) {
    return cell.kind == jdbc::Cell::Kind::null ? "NULL" : cell.text;
  };
  Lines lines;
  for (jdbc::Cells row; connection.read_row(row); row.clear())
    lines.push_back(weir::joined(jdbc::Cells::list(row.bytes()), "|", text_of));
  std::ranges::sort(lines);
  return lines;
}

void Database::drop_other_connections() {
  if (is_postgres()) {
    rows(
        "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE usename = 'weir' AND pid <> "
        "pg_backend_pid()");
    return;
  }
  for (const std::string& id :
       rows("SELECT id FROM information_schema.processlist WHERE id <> CONNECTION_ID()"))
    execute("KILL " + id);
}

std::string table_t(std::string_view columns, std::string_view options) {
  return fmt::format("CREATE TABLE t ({}) WITH ({});", columns, options);
}

std::string numbers(int count) {
  return fmt::format(
      "CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '10000000', "
      "'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '{}');",
      count);
}

}  // namespace weir::test
