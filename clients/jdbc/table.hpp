#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clients/jdbc/bulk_statement.hpp"
#include "weir/connector.hpp"

namespace weir::jdbc {

/// Rows of an INSERT cost a server little to plan.
constexpr RowIndex most_inserted_at_once = 1024;

/// What a table needs for both reading and writing.
struct TableOptions {
  Server server;
  std::string table_name;
  std::optional<std::string> username;
  std::optional<std::string> password;
  std::string driver;
  bool is_like_oracle = false;
  Duration connect_timeout{60'000};

  void declare(OptionTable& table);
};

/// A table on a server: the statements for it, and its rows as cells. Columns are named by their position.
class Table {
public:
  /// Throws if the dialect lacks the type of a column, or if it needs a driver and there are no jars.
  Table(const TableSpec& spec, const TableOptions& options, std::shared_ptr<jvm::Machine> machine);

  const Dialect& dialect() const { return *server_.dialect; }
  std::unique_ptr<Connection> connect() const { return dialect().connect(server_); }
  /// With no time-out but the URL's, since a server may need long to find the next row.
  std::unique_ptr<Connection> connect_to_scan(int fetch_size, bool auto_commit) const;
  const std::string& name() const { return name_; }
  const std::vector<int>& key() const { return key_; }
  std::vector<int> all_columns() const;
  const std::string& quoted(int column) const { return quoted_columns_[column]; }

  /// `SELECT number, columns FROM table`.
  std::string select(std::optional<size_t> number, std::span<const int> columns) const;
  /// These refer to this table. An insertion overwrites by the primary key, if there is one.
  BulkStatement insertion() const;
  /// Only for rows that `write_rows` spelt, and not for rows in the server's own words.
  BulkStatement quick_insertion(Connection& connection) const;
  BulkStatement deletion() const;
  BulkStatement search(std::vector<int> by, std::vector<int> columns) const;

  void write_value(Cells& out, const Column& column, RowIndex row) const;
  Cells write_rows(std::span<const Column> columns, const Selection& rows) const;
  /// `cells` hold `columns` of so many rows. The table's other columns are NULL.
  Batch read_rows(std::span<const Cell> cells, std::span<const int> columns, RowIndex rows) const;

private:
  std::string insert_into() const;
  /// Makes `insert` overwrite by the primary key, if there is one.
  std::string overwriting(std::string insert) const;
  std::string equalities(std::span<const int> columns, size_t item) const;

  Server server_;
  std::string name_;
  Schema columns_;
  std::vector<int> key_;
  TimeZone zone_;
  std::string quoted_name_;
  std::vector<std::string> quoted_columns_;
};

}  // namespace weir::jdbc
