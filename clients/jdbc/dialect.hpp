#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "clients/cells/cells.hpp"
#include "clients/jvm/jars.hpp"
#include "weir/column_builder.hpp"
#include "weir/options.hpp"
#include "weir/time_zone.hpp"

namespace weir::jvm {
class Machine;
}

/// SQL databases, as `jdbc:` URLs name them.
namespace weir::jdbc {

using cells::Cell;
using cells::Cells;
class Dialect;

/// For a database that is reached through a driver of the user's.
struct Driver {
  /// Empty if there is no need of one.
  std::string url;
  /// Empty: the first that knows the URL.
  std::string class_name;
  jvm::Jars jars;
  std::shared_ptr<jvm::Machine> machine;
  int fetch_size = 0;
  bool auto_commit = true;
};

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
  Driver driver;

  /// "MySQL at db:3306".
  std::string name() const;
};

/// A blocking connection. Every failure is an `Error` that names the server, and ends its use.
/// The calling thread must block SIGPIPE, as those of the actors do.
class Connection {
public:
  virtual ~Connection() = default;

  virtual void begin() { execute("START TRANSACTION", {}); }
  virtual void commit() { execute("COMMIT", {}); }
  /// Runs a statement that has no result. Each text with parameters is prepared once.
  virtual void execute(const std::string& sql, std::span<const Cell> parameters) = 0;
  /// As `execute`, but it may return while the server works. The next call then waits, and throws its error.
  virtual void start(const std::string& sql, std::span<const Cell> parameters) { execute(sql, parameters); }
  /// Starts a query, whose rows must be read to the end before the next call.
  virtual void query(const std::string& sql, std::span<const Cell> parameters) = 0;
  /// Appends the next row of the query as it arrives. False at the end.
  virtual bool read_row(Cells& out) = 0;
  /// False if `read_row` is known to have to wait, even after `patience`.
  virtual bool await_row(Millis /*patience*/) { return true; }
};

/// Rows that travel as one array for each column.
struct ArrayRows {
  /// Makes rows of its parameters.
  std::string query;
  /// Makes those parameters.
  std::function<Cells(std::span<const Cell> rows, size_t width)> pack;
};

/// What an upsert is made of. The names are quoted.
struct InsertParts {
  /// The whole statement that would insert the rows.
  std::string insert;
  std::string table;
  std::vector<std::string> columns;
  /// Positions in `columns`.
  std::vector<int> key;
  std::vector<int> others;
};

/// All that differs between kinds of database.
class Dialect {
public:
  virtual ~Dialect() = default;

  virtual std::string_view name() const = 0;
  virtual std::unique_ptr<Connection> connect(const Server& server) const = 0;

  virtual std::string quote_column(std::string_view name) const = 0;
  /// Quotes each part of `schema.table`.
  virtual std::string quote_table(std::string_view name) const;
  /// Parameters count from 0.
  virtual std::string placeholder(size_t index) const = 0;
  /// Whether the server compares values of the type with a parameter as weir would.
  virtual bool compares(const Type& type) const {
    return type.is_exact_numeric() || type.is(TypeKind::date) || type.is_timestamp();
  }
  /// A placeholder for a value that a column is compared with.
  virtual std::string comparand(size_t index, const Type& /*type*/) const { return placeholder(index); }
  /// Whether its connections take the parameters of many rows for a statement of one.
  virtual bool batches() const { return false; }
  /// Makes an INSERT overwrite the rows that have its keys. Unless the dialect batches, it must only append.
  virtual std::string upsert(const InsertParts& parts) const = 0;
  /// Set if the server can insert these columns from arrays, which costs it less than a list of values.
  virtual std::optional<ArrayRows> array_rows(Connection& /*connection*/, const std::string& /*quoted_table*/,
                                              const Schema& /*columns*/) const {
    return std::nullopt;
  }

  virtual bool supports(const Type& type) const = 0;
  virtual void write_cell(Cells& out, const Column& column, RowIndex row, const TimeZone& zone) const;
  /// These are for values that are not NULL. Reading fails if `text` is none of the column's type.
  virtual void write_value(std::string& out, const Column& column, RowIndex row, const TimeZone& zone) const;
  virtual bool read_value(ColumnBuilder& column, RowIndex row, std::string_view text,
                          const TimeZone& zone) const;
};

/// One whose URLs weir reads itself, for a C library.
class NativeDialect : public Dialect {
public:
  virtual int default_port() const = 0;
  /// Throws on a parameter of a URL that would not be honoured.
  virtual void check_parameters(const Options& parameters) const = 0;
};

const NativeDialect& mysql_dialect();
const NativeDialect& postgres_dialect();
/// These go through a driver. The first is for any database.
const Dialect& driver_dialect();
const Dialect& derby_dialect();
const Dialect& oracle_dialect();
const Dialect& sqlite_dialect();

/// Cuts `text` at each `separator` that is neither in double quotes nor in braces.
std::vector<std::string_view> split_outside_quotes(std::string_view text, char separator);

inline bool is_enclosed(std::string_view text, char first, char last) {
  return text.size() >= 2 && text.front() == first && text.back() == last;
}

inline std::string_view inside(std::string_view enclosed) { return enclosed.substr(1, enclosed.size() - 2); }

/// `item(0)`, `item(1)` and so on, with `separator` in between.
std::string listed(size_t count, std::string_view separator, const std::function<std::string(size_t)>& item);

/// Declares parameters that only tune a Java driver.
void ignore_parameters(OptionTable& table, std::initializer_list<const char*> names);

}  // namespace weir::jdbc
