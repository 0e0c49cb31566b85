#include <algorithm>

#include "expressions/casts/conversion.hpp"

namespace weir {
namespace {

/// The conversion of one child column. Where it fails, it gives NULL, and its parent fails as a whole.
struct ChildConversion {
  Type type;
  ColumnFunction function;
  bool can_fail;

  explicit ChildConversion(const Conversion& conversion)
      : type{conversion.to}, function{convert(conversion)}, can_fail{function.failure != nullptr} {
    function.failure = nullptr;
  }

  Column apply(const Column& values, const Selection& rows) const {
    return function.apply(type, {&values, 1}, rows);
  }
  bool failed(const Column& before, const Column& after, RowIndex row) const {
    return can_fail && after.is_null(row) && !before.is_null(row);
  }
};

using Children = std::vector<ChildConversion>;

void convert_rows(const Children& children, const Column& from, const Selection& rows, ColumnBuilder& out) {
  std::vector<RowIndex> failures;
  for (size_t i = 0; i < children.size(); ++i) {
    const Column converted = children[i].apply(from.child(i), rows);
    out.child(i).copy_rows(rows, converted);
    for (const RowIndex row : rows) {
      if (children[i].failed(from.child(i), converted, row)) failures.push_back(row);
    }
  }
  for (const RowIndex row : failures) out.set_null(row);
}

void convert_lists(const Children& children, const Column& from, const Selection& rows, ColumnBuilder& out) {
  std::vector<RowIndex> elements;
  std::vector<RowIndex> owners;
  for (const RowIndex row : rows) {
    const ListRef list = from.at<ListRef>(row);
    out.set_list(row, list.size);
    for (RowIndex element = list.first; element < list.end(); ++element) elements.push_back(element);
    owners.resize(elements.size(), row);
  }
  const Selection all = Selection::all(static_cast<RowIndex>(elements.size()));
  for (size_t i = 0; i < children.size(); ++i) {
    const Column dense = from.child(i).gather(elements);
    const Column converted = children[i].apply(dense, all);
    out.child(i).copy_rows(all, converted);
    for (const RowIndex element : all) {
      if (children[i].failed(dense, converted, element)) out.set_null(owners[element]);
    }
  }
}

}  // namespace

ColumnFunction convert_nested(const Conversion& conversion) {
  Children children;
  for (size_t i = 0; i < conversion.to.fields().size(); ++i) children.emplace_back(conversion.of_child(i));
  const bool can_fail = std::ranges::any_of(children, &ChildConversion::can_fail);
  const auto loop = conversion.to.storage() == Storage::row ? convert_rows : convert_lists;
  return {.loop = [children, loop](std::span<const Column> inputs, const Selection& rows,
                                   ColumnBuilder& out) { loop(children, inputs[0], rows, out); },
          .gives_null = can_fail,
          .failure = can_fail ? conversion_failure(conversion) : nullptr};
}

}  // namespace weir
