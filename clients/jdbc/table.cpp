#include "clients/jdbc/table.hpp"

#include <algorithm>
#include <numeric>

#include "clients/jdbc/url.hpp"
#include "clients/value_text.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/wording.hpp"

namespace weir::jdbc {
namespace {

/// Conditions and queries cost a server more to plan than the rows of an INSERT.
constexpr size_t most_sought_at_once = 64;

Cell::Kind kind_of(const Type& type) {
  if (type.is_integer()) return Cell::Kind::integer;
  if (type.is(TypeKind::decimal)) return Cell::Kind::decimal;
  if (type.is(TypeKind::boolean)) return Cell::Kind::boolean;
  return type.is_binary() ? Cell::Kind::bytes : Cell::Kind::text;
}

}  // namespace

void TableOptions::declare(OptionTable& table) {
  table.add_custom("url", "", [this](std::string_view url) { server = parse_url(url); })
      .required()
      .doc("`jdbc:mysql://host:port/database`, or the same with `mariadb` or `postgresql`.");
  table.add("table-name", table_name).required().doc("The table or view on the server.");
  table.add("username", username).doc("The user to log in as.");
  table.add("password", password).doc("That user's password.");
  table.add("driver", driver).doc("Has no effect: the URL decides.");
  table.add("connection.max-retry-timeout", connect_timeout)
      .at_least(millis_per_second)
      .at_most(millis_per_day)
      .doc("How long to wait for a connection, and for the answer to a write or a lookup.");
}

Table::Table(const TableSpec& spec, const TableOptions& options)
    : server_{options.server},
      name_{spec.name},
      columns_{spec.columns},
      key_{spec.primary_key},
      zone_{spec.zone},
      quoted_name_{dialect().quote_table(options.table_name)} {
  server_.username = options.username.value_or(server_.username);
  server_.password = options.password.value_or(server_.password);
  server_.connect_timeout = server_.answer_timeout = options.connect_timeout;
  if (columns_.empty()) throw Error{"it has no physical columns"};
  for (const Field& column : columns_) {
    if (!dialect().supports(column.type)) {
      throw input_error("{} has no type for the column `{}`, which is {}", dialect().name(), column.name,
                        column.type.to_string());
    }
    quoted_columns_.push_back(dialect().quote_column(column.name));
  }
}

std::unique_ptr<Connection> Table::connect_to_scan() const {
  Server server = server_;
  server.answer_timeout = {};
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

std::string Table::upsert_clause() const {
  std::vector<std::string> key;
  std::vector<std::string> others;
  for (const int column : all_columns())
    (std::ranges::count(key_, column) > 0 ? key : others).push_back(quoted(column));
  return key.empty() ? "" : ' ' + dialect().upsert_clause(key, others);
}

BulkStatement Table::insertion() const {
  const size_t width = columns_.size();
  const auto row = [this, width](size_t item) {
    return '(' + listed(width, ", ", [&](size_t i) { return dialect().placeholder((item * width) + i); }) +
           ')';
  };
  return BulkStatement{{.head = insert_into() + "VALUES ",
                        .item = row,
                        .separator = ", ",
                        .tail = upsert_clause(),
                        .parameters = width,
                        .longest_run = most_inserted_at_once}};
}

BulkStatement Table::quick_insertion(Connection& connection) const {
  const auto arrays = dialect().array_rows(connection, quoted_name_, columns_);
  if (!arrays) return insertion();
  return BulkStatement{{.head = insert_into() + arrays->query + upsert_clause(),
                        .parameters = columns_.size(),
                        .longest_run = most_inserted_at_once,
                        .pack = arrays->pack}};
}

BulkStatement Table::deletion() const {
  return BulkStatement{{.head = fmt::format("DELETE FROM {} WHERE ", quoted_name_),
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
    return quoted(columns[i]) + " = " + dialect().placeholder((item * columns.size()) + i);
  });
}

void Table::write_value(Cells& out, const Column& column, RowIndex row) const {
  if (column.is_null(row)) return out.add({Cell::Kind::null, {}});
  out.add_written(kind_of(column.type()),
                  [&](std::string& text) { dialect().write_value(text, column, row, zone_); });
}

Cells Table::write_rows(std::span<const Column> columns, const Selection& rows) const {
  Cells cells;
  for (const RowIndex row : rows) {
    for (const Column& column : columns) write_value(cells, column, row);
  }
  return cells;
}

Batch Table::read_rows(std::span<const Cell> cells, std::span<const int> columns, RowIndex rows) const {
  std::vector<Column> result;
  result.reserve(columns_.size());
  for (const Field& field : columns_) result.push_back(Column::null(field.type));
  for (size_t i = 0; i < columns.size(); ++i) {
    const Field& field = columns_[columns[i]];
    ColumnBuilder builder{field.type, rows};
    for (RowIndex row = 0; row < rows; ++row) {
      const Cell& cell = cells[(row * columns.size()) + i];
      if (cell.kind == Cell::Kind::null) {
        if (!field.type.nullable()) throw misfit(field, std::nullopt).within(server_.name());
        builder.set_null(row);
      } else if (!dialect().read_value(builder, row, cell.text, zone_)) {
        throw misfit(field, cell.text).within(server_.name());
      }
    }
    result[columns[i]] = std::move(builder).finish();
  }
  return Batch{std::move(result), Selection::all(rows)};
}

}  // namespace weir::jdbc
