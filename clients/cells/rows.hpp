#pragma once

#include <functional>
#include <span>

#include "clients/cells/cells.hpp"
#include "weir/batch.hpp"
#include "weir/column_builder.hpp"

/// Batches to cells and back.
namespace weir::cells {

/// `write(cells, column, row)` adds one value.
template <class Write>
Cells write_rows(std::span<const Column> columns, const Selection& rows, const Write& write) {
  Cells cells;
  for (const RowIndex row : rows) {
    for (const Column& column : columns) write(cells, column, row);
  }
  return cells;
}

/// Sets a row from text. False if that is no value of the column's type.
using ReadValue = std::function<bool(ColumnBuilder&, RowIndex, std::string_view)>;

/// `cells` hold `columns` of so many rows. The schema's other columns are NULL. Errors name the `server`.
Batch read_rows(const Schema& schema, std::span<const int> columns, std::span<const Cell> cells,
                RowIndex rows, const ReadValue& read, std::string_view server);

}  // namespace weir::cells
