#include "clients/cells/rows.hpp"

#include "clients/value_text.hpp"

namespace weir::cells {

Batch read_rows(const Schema& schema, std::span<const int> columns, std::span<const Cell> cells,
                RowIndex rows, const ReadValue& read, std::string_view server) {
  std::vector<Column> result;
  result.reserve(schema.size());
  for (const Field& field : schema) result.push_back(Column::null(field.type));
  for (size_t i = 0; i < columns.size(); ++i) {
    const Field& field = schema[columns[i]];
    ColumnBuilder builder{field.type, rows};
    for (RowIndex row = 0; row < rows; ++row) {
      const Cell& cell = cells[(row * columns.size()) + i];
      if (cell.kind == Cell::Kind::null) {
        if (!field.type.nullable()) throw misfit(field, std::nullopt).within(server);
        builder.set_null(row);
      } else if (!read(builder, row, cell.text)) {
        throw misfit(field, cell.text).within(server);
      }
    }
    result[columns[i]] = std::move(builder).finish();
  }
  return Batch{std::move(result), Selection::all(rows)};
}

}  // namespace weir::cells
