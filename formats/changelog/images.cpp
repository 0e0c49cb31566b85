#include "formats/changelog/images.hpp"

#include "weir/column_builder.hpp"

namespace weir {

Images::Side::Side(const Column& column, const CellColumn& cells, RowIndex records)
    : field_{column},
      is_array_{column.type().is(TypeKind::array)},
      rows_{is_array_ ? column.child(0) : column},
      row_cells_{is_array_ ? cells.children().front() : cells},
      size_{is_array_ ? cells.next_element() : records} {}

std::optional<ListRef> Images::Side::rows_of(RowIndex record) const {
  if (field_.is_null(record)) return std::nullopt;
  return is_array_ ? field_.at<ListRef>(record) : ListRef{record, 1};
}

std::optional<RowIndex> Images::count(Envelope::Image image, RowIndex record) const {
  const Side& side = image == Envelope::Image::old ? old_ : current_;
  const std::optional<ListRef> rows = side.rows_of(record);
  if (!rows) return std::nullopt;
  for (RowIndex row = rows->first; row < rows->end(); ++row) {
    if (side.rows_.is_null(row)) return std::nullopt;
  }
  return rows->size;
}

void Images::pick(Envelope::Image image, RowIndex record, RowIndex index) {
  const bool is_old = image == Envelope::Image::old;
  picks_.push_back({.current = !is_old || old_is_partial_ ? current_.rows_of(record)->first + index : no_row,
                    .old = is_old ? old_.rows_of(record)->first + index : no_row});
}

std::vector<Column> Images::picked_columns() const {
  std::vector<Column> columns;
  for (const CellColumn& cells : current_.row_cells_.children()) {
    columns.push_back(cells.used() ? picked_column(columns.size()) : Column::null(cells.type()));
  }
  return columns;
}

Column Images::picked_column(size_t column) const {
  std::vector<bool> is_in_old(old_.size_, !old_is_partial_);
  const CellColumn& old_cells = old_.row_cells_.children()[column];
  for (const Cell& cell : old_cells.cells()) is_in_old[cell.row] = true;
  for (const RowIndex row : old_cells.stated_nulls()) is_in_old[row] = true;

  ColumnBuilder both{old_cells.type(), current_.size_ + old_.size_};
  both.copy_rows(Selection::all(current_.size_), current_.rows_.child(column));
  both.gather(current_.size_, old_.rows_.child(column), Selection::all(old_.size_).to_vector());
  std::vector<RowIndex> rows;
  rows.reserve(picks_.size());
  for (const auto [current, old] : picks_) {
    rows.push_back(old != no_row && is_in_old[old] ? current_.size_ + old : current);
  }
  return std::move(both).finish().gather(rows);
}

}  // namespace weir
