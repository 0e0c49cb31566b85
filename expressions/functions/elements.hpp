#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <ranges>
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

  /// NULL equals NULL, and the order of a map's entries does not count.
  friend bool operator==(const Element& left, const Element& right);
  /// As `compare_values`.
  friend std::weak_ordering operator<=>(const Element& left, const Element& right);
};

using Elements = std::vector<Element>;

/// The elements of the array in `row`, or the keys (child 0) or the values (child 1) of a map.
inline auto elements_of(const Column& lists, RowIndex row, size_t child = 0) {
  const ListRef list = lists.at<ListRef>(row);
  return std::views::iota(list.first, list.end()) |
         std::views::transform([column = &lists.child(child)](RowIndex i) { return Element{column, i}; });
}
void append_elements(Elements& elements, const Column& lists, RowIndex row, size_t child = 0);

/// A function that gives an array or a map. For each row, `collect` lists its elements, or each key and then
/// its value. Each must lie in an input, or in a child of one.
ColumnFunction list_function(
    std::function<void(std::span<const Column> inputs, RowIndex row, Elements& out)> collect,
    uint32_t sees_null = 0);

/// A function that gives an element, key or value of an input, or NULL if `pick` finds none.
ColumnFunction element_function(
    std::function<std::optional<Element>(std::span<const Column> inputs, RowIndex row)> pick);

}  // namespace weir
