#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "weir/connector.hpp"

namespace weir {

/// The text of one value, without quotes or escapes. `Buffer::padding` bytes after it may be read.
struct Cell {
  const char* data;
  /// Of an array or a map: how many elements it has.
  uint32_t size;
  RowIndex row;

  std::string_view text() const { return {data, size}; }
};

/// Where a parser notes the values of one column or nested field. They are converted afterwards, a column
/// at a time, so that every parser shares the conversions and none dispatches on a type for each value.
///
/// Rows are added in ascending order, and a row without a cell is NULL.
class CellColumn {
public:
  /// The `use` of a list is that of its elements. `path` is what messages call the column.
  CellColumn(const Field& field, const FieldUse& use, std::string path);
  CellColumn(CellColumn&&) = default;
  CellColumn& operator=(CellColumn&&) = default;
  CellColumn(const CellColumn&) = delete;
  CellColumn& operator=(const CellColumn&) = delete;
  ~CellColumn() = default;

  const Type& type() const { return type_; }
  const std::string& path() const { return path_; }
  /// If not, nothing may be added.
  bool used() const { return used_; }
  std::span<const Cell> cells() const { return {room_.data(), end_}; }
  /// The rows that were NULL in so many words, rather than by omission.
  std::span<const RowIndex> stated_nulls() const { return stated_nulls_; }

  std::span<CellColumn> children() { return children_; }
  std::span<const CellColumn> children() const { return children_; }
  /// The field of a ROW that has this name in the input, if any.
  CellColumn* find(std::string_view name);
  /// Makes `find` know a field by another name too. `name` must outlive this column.
  void add_alias(std::string_view name, size_t field) { fields_by_name_.emplace(name, field); }

  void add(RowIndex row, std::string_view text) {
    Cell* cell = room_for(1);
    *cell = {text.data(), static_cast<uint32_t>(text.size()), row};
    added_until(cell + 1);
  }
  /// For adding many at once: where the next `count` cells go. They count after `added_until`.
  Cell* room_for(size_t count) {
    if (std::cmp_less(room_.data() + room_.size() - end_, count)) [[unlikely]]
      grow(count);
    return end_;
  }
  void added_until(Cell* end) { end_ = end; }
  void add_null(RowIndex row) { stated_nulls_.push_back(row); }
  /// ROW values that are not NULL. Their fields go to the same rows of the children.
  void add_rows(RowIndex first, RowIndex count = 1);
  /// The row of the children at which the next list starts.
  RowIndex next_element() const { return next_element_; }
  /// An array or a map, whose `size` elements have been added to the children.
  void add_list(RowIndex row, RowIndex size);

  /// Whether `row`, which is the latest, has a value or a stated NULL.
  bool has(RowIndex row) const;
  /// Takes back everything from `row` on, also a value that is half added.
  void forget_from(RowIndex row);

private:
  void grow(size_t count);

  std::vector<Cell> room_ = std::vector<Cell>(1);
  Cell* end_ = room_.data();
  std::vector<RowIndex> stated_nulls_;
  Type type_;
  std::string path_;
  bool used_;
  RowIndex next_element_ = 0;
  std::vector<CellColumn> children_;
  std::unordered_map<std::string_view, size_t> fields_by_name_;
};

/// The cells of the records that will make up one batch.
class CellTable {
public:
  CellTable(const Schema& columns, const FieldUse& use);

  /// A ROW with a field for each column. It has no cells of its own.
  CellColumn& root() { return root_; }
  const CellColumn& root() const { return root_; }

  /// `Column::null` for one of the columns, made only once.
  const Column& null_column(size_t index) const { return null_columns_[index]; }

  RowIndex size() const { return static_cast<RowIndex>(origins_.size()); }
  /// For each row, the offset or the index of its record.
  const std::vector<RowIndex>& origins() const { return origins_; }
  /// Ends the row `size()`.
  void end_row(size_t origin) { origins_.push_back(static_cast<RowIndex>(origin)); }
  /// Ends a row for each of `origins`.
  void end_rows(std::span<const RowIndex> origins) {
    origins_.insert(origins_.end(), origins.begin(), origins.end());
  }
  void forget_from(RowIndex row);
  void clear();

  /// A copy that cells may point into, for text that is not in the input as it stands.
  std::string_view own(std::string_view text);
  std::span<const BufferPtr> owned_text() const { return owned_text_; }

private:
  CellColumn root_;
  std::vector<Column> null_columns_;
  std::vector<RowIndex> origins_;
  std::vector<BufferPtr> owned_text_;
  std::span<char> free_text_;
};

}  // namespace weir
