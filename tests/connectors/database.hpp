#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "clients/jdbc/dialect.hpp"
#include "tests/support/sql.hpp"

namespace weir::test {

/// The tests' own access to a SQL server that tests/servers/run has started.
class Database {
public:
  enum class Kind : uint8_t { mariadb, postgres };

  explicit Database(Kind kind);

  bool is_postgres() const { return kind_ == Kind::postgres; }
  std::string address() const;
  std::string url() const;
  /// The options of a table that stands for the server's table `name`.
  std::string options(std::string_view name) const;

  void execute(const std::string& sql) { connection_->execute(sql, {}); }
  /// Replaces a table, and fills it with `values` if there are any.
  void create(std::string_view name, std::string_view columns, std::string_view values = "");
  /// Sorted, with `|` between the values.
  Lines rows(const std::string& query);
  /// Has the server end all connections but this one.
  void drop_other_connections();

private:
  Kind kind_;
  std::unique_ptr<jdbc::Connection> connection_;
};

/// What is left of a connection's query, as `Database::rows` gives it.
Lines rows_of(jdbc::Connection& connection);

/// The table `t`.
std::string table_t(std::string_view columns, std::string_view options);

/// The table `numbers`, whose `n` goes from 1 to `count`.
std::string numbers(int count);

}  // namespace weir::test
