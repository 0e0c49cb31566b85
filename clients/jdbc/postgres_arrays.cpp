#include "clients/jdbc/postgres_arrays.hpp"

#include <map>

#include <fmt/core.h>

#include "clients/jdbc/postgres_connection.hpp"
#include "core/sql_text.hpp"
#include "core/wording.hpp"

namespace weir::jdbc {
namespace {

// The types bear no length, to which a cast would cut a string that the column must refuse.
constexpr const char* array_types_query =
    "SELECT attname, format_type(typarray, -1) FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid "
    "WHERE attrelid = to_regclass($1) AND typarray <> 0 AND typdelim = ','";

/// By quoted name, for those columns of which there can be arrays.
std::map<std::string, std::string> array_types(Connection& connection, const std::string& quoted_table) {
  const Cell table{Cell::Kind::text, quoted_table};
  connection.query(array_types_query, {&table, 1});
  std::map<std::string, std::string> types;
  for (Cells row; connection.read_row(row); row.clear()) {
    const std::vector<Cell> cells = Cells::list(row.bytes());
    types.emplace(enclose(cells.front().text, '"'), cells.back().text);
  }
  return types;
}

void append_element(std::string& out, const Cell& cell) {
  if (cell.kind == Cell::Kind::null) {
    out += "NULL";
  } else {
    refuse_zero_character(cell.text);
    append_quoted_element(out, cell.text);
  }
}

Cells as_arrays(std::span<const Cell> rows, size_t width) {
  Cells arrays;
  for (size_t column = 0; column < width; ++column) {
    arrays.add_written(Cell::Kind::text, [&](std::string& out) {
      for (size_t i = column; i < rows.size(); i += width)
        append_element(out += i == column ? '{' : ',', rows[i]);
      out += '}';
    });
  }
  return arrays;
}

}  // namespace

void append_quoted_element(std::string& out, std::string_view text) {
  out += '"';
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
  out += '"';
}

std::optional<ArrayRows> unnested_rows(Connection& connection, const std::string& quoted_table,
                                       const Schema& columns) {
  const auto types = array_types(connection, quoted_table);
  std::vector<std::string> values;
  for (const Field& column : columns) {
    const auto found = types.find(postgres_dialect().quote_column(column.name));
    if (found == types.end()) return std::nullopt;
    // Numbers have the types that single parameters have, and the server converts them.
    std::string_view type = found->second;
    if (column.type.is_integer()) type = "bigint[]";
    if (column.type.is(TypeKind::decimal)) type = "numeric[]";
    values.push_back(fmt::format("unnest(${}::{})", values.size() + 1, type));
  }
  return ArrayRows{"SELECT " + joined(values, ", "), as_arrays};
}

}  // namespace weir::jdbc
