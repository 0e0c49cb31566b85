#include "expressions/functions/elements.hpp"

#include <algorithm>

#include "core/compare.hpp"
#include "core/storage.hpp"

namespace weir {
namespace {

std::vector<std::pair<Element, Element>> entries_by_key(const Element& map) {
  std::vector<std::pair<Element, Element>> entries;
  for (const Element& key : elements_of(*map.column, map.row))
    entries.emplace_back(key, Element{&map.column->child(1), key.row});
  std::ranges::sort(entries);
  return entries;
}

std::weak_ordering compare_fields(const Element& left, const Element& right) {
  for (size_t i = 0; i < left.column->children().size(); ++i) {
    const std::weak_ordering order =
        Element{&left.column->child(i), left.row} <=> Element{&right.column->child(i), right.row};
    if (std::is_neq(order)) return order;
  }
  return std::weak_ordering::equivalent;
}

std::weak_ordering compare_arrays(const Element& left, const Element& right) {
  const auto ours = elements_of(*left.column, left.row);
  const auto theirs = elements_of(*right.column, right.row);
  return std::lexicographical_compare_three_way(ours.begin(), ours.end(), theirs.begin(), theirs.end());
}

/// Sets rows of a column to elements of `inputs`. Strings are shared, not copied.
class ElementWriter {
public:
  ElementWriter(ColumnBuilder& out, std::span<const Column> inputs)
      : out_{&out}, copy_{copy_for(out.type().storage())} {
    if (out.type().storage() != Storage::string) return;
    for (const Column& input : inputs) {
      out.keep_alive(input);
      for (const Column& child : input.children()) out.keep_alive(child);
    }
  }

  void set(RowIndex row, const Element& element) const {
    element.is_null() ? out_->set_null(row) : copy_(*out_, row, *element.column, element.row);
  }

private:
  using Copy = void (*)(ColumnBuilder& out, RowIndex row, const Column& from, RowIndex from_row);

  static void copy_nested(ColumnBuilder& out, RowIndex row, const Column& from, RowIndex from_row) {
    out.copy_value(row, from, from_row);
  }
  template <class T>
  static void copy_scalar(ColumnBuilder& out, RowIndex row, const Column& from, RowIndex from_row) {
    out.set<T>(row, from.at<T>(from_row));
  }
  static Copy copy_for(Storage storage) {
    if (!is_scalar(storage)) return copy_nested;
    return visit_scalar(storage, []<class T>(std::type_identity<T>) -> Copy { return copy_scalar<T>; });
  }

  ColumnBuilder* out_;
  Copy copy_;
};

}  // namespace

bool operator==(const Element& left, const Element& right) {
  if (!left.column->type().is_text() || left.is_null() || right.is_null()) return std::is_eq(left <=> right);
  return left.column->at<StringRef>(left.row) == right.column->at<StringRef>(right.row);
}

std::weak_ordering operator<=>(const Element& left, const Element& right) {
  const Type& type = left.column->type();
  if (!type.is_nested() || left.is_null() || right.is_null())
    return compare_values(*left.column, left.row, *right.column, right.row);
  if (type.storage() == Storage::row) return compare_fields(left, right);
  if (type.is(TypeKind::array)) return compare_arrays(left, right);
  return entries_by_key(left) <=> entries_by_key(right);
}

void append_elements(Elements& elements, const Column& lists, RowIndex row, size_t child) {
  for (const Element element : elements_of(lists, row, child)) elements.push_back(element);
}

ColumnFunction list_function(std::function<void(std::span<const Column>, RowIndex, Elements&)> collect,
                             uint32_t sees_null) {
  const auto loop = [collect = std::move(collect)](std::span<const Column> inputs, const Selection& rows,
                                                   ColumnBuilder& out) {
    std::vector<ElementWriter> children;
    children.reserve(out.type().fields().size());
    for (size_t i = 0; i < out.type().fields().size(); ++i) children.emplace_back(out.child(i), inputs);
    Elements elements;
    for (const RowIndex row : rows) {
      elements.clear();
      collect(inputs, row, elements);
      RowIndex entry = out.set_list(row, static_cast<RowIndex>(elements.size() / children.size())).first;
      for (auto element = elements.begin(); element != elements.end(); ++entry) {
        for (const ElementWriter& child : children) child.set(entry, *element++);
      }
    }
  };
  return {.loop = loop, .sees_null = sees_null};
}

ColumnFunction element_function(
    std::function<std::optional<Element>(std::span<const Column>, RowIndex)> pick) {
  const auto loop = [pick = std::move(pick)](std::span<const Column> inputs, const Selection& rows,
                                             ColumnBuilder& out) {
    const ElementWriter writer{out, inputs};
    for (const RowIndex row : rows) {
      if (const auto element = pick(inputs, row)) {
        writer.set(row, *element);
      } else {
        out.set_null(row);
      }
    }
  };
  return {.loop = loop, .gives_null = true};
}

}  // namespace weir
