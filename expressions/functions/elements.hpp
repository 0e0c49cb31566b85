#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "expressions/column_function.hpp"

/// What the functions over arrays and maps share.
namespace weir {

/// One value of any type, where it lies.
struct Element {
  const Column* column;
  RowIndex row;

  bool is_null() const { return column->is_null(row); }
  void copy_to(ColumnBuilder& out, RowIndex to_row) const { out.copy_value(to_row, *column, row); }

  /// NULL equals NULL, and the order of a map's entries does not count.
  friend bool operator==(const Element& left, const Element& right);
  /// As `compare_values`.
  friend std::weak_ordering operator<=>(const Element& left, const Element& right);
};

using Elements = std::vector<Element>;

/// Appends the elements of the array in `row`, or the keys (child 0) or the values (child 1) of a map.
void append_elements(Elements& elements, const Column& lists, RowIndex row, size_t child = 0);
Elements elements_of(const Column& lists, RowIndex row, size_t child = 0);

/// A function that gives an array or a map. For each row, `collect` lists its elements, or each key and then
/// its value.
ColumnFunction list_function(
    std::function<void(std::span<const Column> inputs, RowIndex row, Elements& out)> collect,
    uint32_t sees_null = 0);

/// A function that gives a value from within its inputs, or NULL if `pick` finds none.
ColumnFunction element_function(
    std::function<std::optional<Element>(std::span<const Column> inputs, RowIndex row)> pick);

}  // namespace weir
