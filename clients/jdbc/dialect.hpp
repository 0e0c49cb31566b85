#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "clients/jdbc/cells.hpp"
#include "weir/column_builder.hpp"
#include "weir/options.hpp"
#include "weir/time_zone.hpp"

/// SQL databases, as `jdbc:` URLs name them.
namespace weir::jdbc {

class Dialect;

struct Server {
  const Dialect* dialect = nullptr;
  std::string host;
  int port = 0;
  std::string database;
  std::string username;
  std::string password;
  /// Those of the URL, but for the user and the password.
  Options parameters;
  Duration connect_timeout;
  /// How long the server may be silent in a statement, unless the URL says. 0: for ever.
  Duration answer_timeout;

  /// "MySQL at db:3306".
  std::string name() const;
};

/// A blocking connection. Every failure is an `Error` that names the server, and ends its use.
/// The calling thread must block SIGPIPE, as those of the actors do.
class Connection {
public:
  virtual ~Connection() = default;

  /// Runs a statement that has no result. Each text with parameters is prepared once.
  virtual void execute(const std::string& sql, std::span<const Cell> parameters) = 0;
  /// As `execute`, but it may return while the server works. The next call then waits, and throws its error.
  virtual void start(const std::string& sql, std::span<const Cell> parameters) { execute(sql, parameters); }
  /// Starts a query, whose rows must be read to the end before the next call.
  virtual void query(const std::string& sql, std::span<const Cell> parameters) = 0;
  /// Appends the next row of the query as it arrives. False at the end.
  virtual bool read_row(Cells& out) = 0;
};

/// Rows that travel as one array for each column.
struct ArrayRows {
  /// Makes rows of its parameters.
  std::string query;
  /// Makes those parameters.
  std::function<Cells(std::span<const Cell> rows, size_t width)> pack;
};

/// All that differs between kinds of database.
class Dialect {
public:
  virtual ~Dialect() = default;

  virtual std::string_view name() const = 0;
  virtual int default_port() const = 0;
  /// Throws on a parameter of a URL that would not be honoured.
  virtual void check_parameters(const Options& parameters) const = 0;
  virtual std::unique_ptr<Connection> connect(const Server& server) const = 0;

  virtual std::string quote_column(std::string_view name) const = 0;
  virtual std::string quote_table(std::string_view name) const = 0;
  /// Parameters count from 0.
  virtual std::string placeholder(size_t index) const = 0;
  /// What makes an INSERT overwrite rows with its keys. The columns are quoted.
  virtual std::string upsert_clause(std::span<const std::string> key,
                                    std::span<const std::string> others) const = 0;
  /// Set if the server can insert these columns from arrays, which costs it less than a list of values.
  virtual std::optional<ArrayRows> array_rows(Connection& /*connection*/, const std::string& /*quoted_table*/,
                                              const Schema& /*columns*/) const {
    return std::nullopt;
  }

  virtual bool supports(const Type& type) const = 0;
  /// These are for values that are not NULL. Reading fails if `text` is none of the column's type.
  virtual void write_value(std::string& out, const Column& column, RowIndex row, const TimeZone& zone) const;
  virtual bool read_value(ColumnBuilder& column, RowIndex row, std::string_view text,
                          const TimeZone& zone) const;
};

const Dialect& mysql_dialect();
const Dialect& postgres_dialect();

/// `item(0)`, `item(1)` and so on, with `separator` in between.
std::string listed(size_t count, std::string_view separator, const std::function<std::string(size_t)>& item);

/// Declares parameters that only tune a Java driver.
void ignore_parameters(OptionTable& table, std::initializer_list<const char*> names);

}  // namespace weir::jdbc
