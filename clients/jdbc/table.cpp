#include "clients/jdbc/table.hpp"

#include <algorithm>
#include <numeric>

#include "clients/cells/rows.hpp"
#include "clients/jdbc/driver_connection.hpp"
#include "clients/jdbc/url.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/wording.hpp"

namespace weir::jdbc {
namespace {

/// Conditions and queries cost a server more to plan than the rows of an INSERT.
constexpr size_t most_sought_at_once = 64;

Server server_of(const TableSpec& spec, const TableOptions& options, std::shared_ptr<jvm::Machine> machine) {
  Server server = options.server;
  server.username = options.username.value_or(server.username);
  server.password = options.password.value_or(server.password);
  server.connect_timeout = server.answer_timeout = options.connect_timeout;
  Driver& driver = server.driver;
  if (driver.url.empty()) return server;
  if (options.is_like_oracle) server.dialect = &oracle_dialect();
  driver.class_name = options.driver;
  driver.jars = jvm::Jars::from(spec.settings);
  driver.machine = std::move(machine);
  if (driver.jars.empty()) {
    throw input_error(
        "{} needs a JDBC driver, since its URL is not of `jdbc:mysql:`, `jdbc:mariadb:` or "
        "`jdbc:postgresql:`",
        server.name())
        .hint(driver_advice(driver.jars));
  }
  return server;
}

}  // namespace

void TableOptions::declare(OptionTable& table) {
  table.add_custom("url", "", [this](std::string_view url) { server = parse_url(url); })
      .required()
      .doc(
          "`jdbc:mysql://host:port/database`, the same with `mariadb` or `postgresql`, or the URL of [any "
          "driver](java.md#jdbc-drivers).");
  table.add("table-name", table_name).required().doc("The table or view on the server.");
  table.add("username", username).doc("The user to log in as.");
  table.add("password", password).doc("That user's password.");
  table.add("driver", driver).doc("The class of such a driver. Unset: the first that knows the URL.");
  table.add("compatible-mode", is_like_oracle, {{"none", false}, {"oracle", true}})
      .doc("`oracle` gives Oracle's statements to the driver of a database that imitates it.");
  table.add("connection.max-retry-timeout", connect_timeout)
      .at_least(millis_per_second)
      .at_most(millis_per_day)
      .doc("How long to wait for a connection, and for the answer to a write or a lookup.");
}

Table::Table(const TableSpec& spec, const TableOptions& options, std::shared_ptr<jvm::Machine> machine)
    : server_{server_of(spec, options, std::move(machine))},
      name_{spec.name},
      columns_{spec.columns},
      key_{spec.primary_key},
      zone_{spec.zone},
      quoted_name_{dialect().quote_table(options.table_name)} {
  if (columns_.empty()) throw Error{"it has no physical columns"};
  for (const Field& column : columns_) {
    if (!dialect().supports(column.type)) {
      throw input_error("{} has no type for the column `{}`, which is {}", dialect().name(), column.name,
                        column.type.to_string());
    }
    quoted_columns_.push_back(dialect().quote_column(column.name));
  }
}

std::unique_ptr<Connection> Table::connect_to_scan(int fetch_size, bool auto_commit) const {
  Server server = server_;
  server.answer_timeout = {};
  server.driver.fetch_size = fetch_size;
  server.driver.auto_commit = auto_commit;
  return dialect().connect(server);
}

std::vector<int> Table::all_columns() const {
  std::vector<int> all(columns_.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::string Table::select(std::optional<size_t> number, std::span<const int> columns) const {
  std::string list = number ? std::to_string(*number) : "";
  for (const int column : columns) list.append(list.empty() ? "" : ", ").append(quoted(column));
  return fmt::format("SELECT {} FROM {}", list.empty() ? "1" : list, quoted_name_);
}

std::string Table::insert_into() const {
  return fmt::format("INSERT INTO {} ({}) ", quoted_name_, joined(quoted_columns_, ", "));
}

std::string Table::overwriting(std::string insert) const {
  if (key_.empty()) return insert;
  std::vector<int> others = all_columns();
  std::erase_if(others, [&](int column) { return std::ranges::count(key_, column) > 0; });
  return dialect().upsert({std::move(insert), quoted_name_, quoted_columns_, key_, std::move(others)});
}

BulkStatement Table::insertion() const {
  const size_t width = columns_.size();
  const auto row = [this, width](size_t item) {
    return '(' + listed(width, ", ", [&](size_t i) { return dialect().placeholder((item * width) + i); }) +
           ')';
  };
  if (dialect().batches()) return BulkStatement{{.head = overwriting(insert_into() + "VALUES " + row(0))}};
  return BulkStatement{{.head = insert_into() + "VALUES ",
                        .item = row,
                        .separator = ", ",
                        .tail = overwriting(""),
                        .parameters = width,
                        .longest_run = most_inserted_at_once}};
}

BulkStatement Table::quick_insertion(Connection& connection) const {
  const auto arrays = dialect().array_rows(connection, quoted_name_, columns_);
  if (!arrays) return insertion();
  return BulkStatement{{.head = overwriting(insert_into() + arrays->query),
                        .parameters = columns_.size(),
                        .longest_run = most_inserted_at_once,
                        .pack = arrays->pack}};
}

BulkStatement Table::deletion() const {
  const std::string head = fmt::format("DELETE FROM {} WHERE ", quoted_name_);
  if (dialect().batches()) return BulkStatement{{.head = head + equalities(key_, 0)}};
  return BulkStatement{{.head = head,
                        .item = [this](size_t item) { return equalities(key_, item); },
                        .separator = " OR ",
                        .parameters = key_.size(),
                        .longest_run = most_sought_at_once}};
}

// One query for each key, and not one list of keys, so that the server says which key found a row. Only it
// knows which strings its collation takes for equal.
BulkStatement Table::search(std::vector<int> by, std::vector<int> columns) const {
  const size_t width = by.size();
  return BulkStatement{
      {.item = [this, by = std::move(by), columns = std::move(columns)](
                   size_t item) { return select(item, columns) + " WHERE " + equalities(by, item); },
       .separator = " UNION ALL ",
       .parameters = width,
       .longest_run = most_sought_at_once}};
}

std::string Table::equalities(std::span<const int> columns, size_t item) const {
  return listed(columns.size(), " AND ", [&](size_t i) {
    return quoted(columns[i]) + " = " +
           dialect().comparand((item * columns.size()) + i, columns_[columns[i]].type);
  });
}

void Table::write_value(Cells& out, const Column& column, RowIndex row) const {
  dialect().write_cell(out, column, row, zone_);
}

Cells Table::write_rows(std::span<const Column> columns, const Selection& rows) const {
  return cells::write_rows(columns, rows, std::bind_front(&Table::write_value, this));
}

Batch Table::read_rows(std::span<const Cell> cells, std::span<const int> columns, RowIndex rows) const {
  const auto read = [this](ColumnBuilder& column, RowIndex row, std::string_view text) {
    return dialect().read_value(column, row, text, zone_);
  };
  return cells::read_rows(columns_, columns, cells, rows, read, server_.name());
}

}  // namespace weir::jdbc
