#include "expressions/functions/elements.hpp"

#include <algorithm>

#include "core/compare.hpp"

namespace weir {
namespace {

std::vector<std::pair<Element, Element>> entries_by_key(const Element& map) {
  std::vector<std::pair<Element, Element>> entries;
  for (const Element& key : elements_of(*map.column, map.row))
    entries.emplace_back(key, Element{&map.column->child(1), key.row});
  std::ranges::sort(entries);
  return entries;
}

bool equal_fields(const Element& left, const Element& right) {
  return std::ranges::equal(
      left.column->children(), right.column->children(),
      [&](const Column& a, const Column& b) { return Element{&a, left.row} == Element{&b, right.row}; });
}

}  // namespace

bool operator==(const Element& left, const Element& right) {
  const Type& type = left.column->type();
  if (!type.is_nested() || left.is_null() || right.is_null()) return std::is_eq(left <=> right);
  if (type.storage() == Storage::row) return equal_fields(left, right);
  if (type.is(TypeKind::array))
    return elements_of(*left.column, left.row) == elements_of(*right.column, right.row);
  return entries_by_key(left) == entries_by_key(right);
}

std::weak_ordering operator<=>(const Element& left, const Element& right) {
  return compare_values(*left.column, left.row, *right.column, right.row);
}

void append_elements(Elements& elements, const Column& lists, RowIndex row, size_t child) {
  const ListRef list = lists.at<ListRef>(row);
  for (RowIndex i = list.first; i < list.end(); ++i) elements.push_back({&lists.child(child), i});
}

Elements elements_of(const Column& lists, RowIndex row, size_t child) {
  Elements elements;
  elements.reserve(lists.at<ListRef>(row).size);
  append_elements(elements, lists, row, child);
  return elements;
}

ColumnFunction list_function(std::function<void(std::span<const Column>, RowIndex, Elements&)> collect,
                             uint32_t sees_null) {
  const auto loop = [collect = std::move(collect)](std::span<const Column> inputs, const Selection& rows,
                                                   ColumnBuilder& out) {
    const size_t width = out.type().fields().size();
    Elements elements;
    for (const RowIndex row : rows) {
      elements.clear();
      collect(inputs, row, elements);
      const RowIndex first = out.set_list(row, static_cast<RowIndex>(elements.size() / width)).first;
      for (size_t i = 0; i < elements.size(); ++i)
        elements[i].copy_to(out.child(i % width), first + static_cast<RowIndex>(i / width));
    }
  };
  return {.loop = loop, .sees_null = sees_null};
}

ColumnFunction element_function(
    std::function<std::optional<Element>(std::span<const Column>, RowIndex)> pick) {
  const auto loop = [pick = std::move(pick)](std::span<const Column> inputs, const Selection& rows,
                                             ColumnBuilder& out) {
    for (const RowIndex row : rows) {
      if (const auto element = pick(inputs, row)) {
        element->copy_to(out, row);
      } else {
        out.set_null(row);
      }
    }
  };
  return {.loop = loop, .gives_null = true};
}

}  // namespace weir
