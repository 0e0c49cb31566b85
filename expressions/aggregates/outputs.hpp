#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "state/packed_rows.hpp"
#include "weir/column_builder.hpp"

/// The forms in which aggregate functions give their results. Each makes a column of `size` rows, in order.
namespace weir {

template <class T>
class ScalarOutput {
public:
  ScalarOutput(const Type& type, RowIndex size) : column_{type, size}, next_{column_.values<T>()} {}

  void push(const T& value) { *next_++ = value; }
  void push(const std::optional<T>& value) { value ? push(*value) : push_null(); }
  void push_null() { column_.set_null(static_cast<RowIndex>(next_++ - column_.values<T>())); }
  Column finish() && { return std::move(column_).finish(); }

private:
  ColumnBuilder column_;
  T* next_;
};

class StringOutput {
public:
  StringOutput(const Type& type, RowIndex size) : column_{type, size} {}

  void push(std::string_view text) { column_.set_text(next_++, text); }
  void push_null() { column_.set_null(next_++); }
  Column finish() && { return std::move(column_).finish(); }

private:
  ColumnBuilder column_;
  RowIndex next_ = 0;
};

/// Takes packed values.
class PackedOutput {
public:
  PackedOutput(Type type, RowIndex /*size*/) : type_{std::move(type)} {}

  void push(std::string_view value);
  void push_null();
  Column finish() &&;

private:
  Type type_;
  PackedRows values_;
};

/// Arrays or multisets, from packed elements.
class ListOutput {
public:
  ListOutput(Type type, RowIndex /*size*/) : type_{std::move(type)} {}

  /// Adds to the list that `end_list` will close. A multiset's element is followed by its packed count.
  void add(std::string_view element, std::string_view count = {});
  void end_list();
  void push_null() { sizes_.emplace_back(); }
  Column finish() &&;

private:
  Type type_;
  PackedRows elements_;
  size_t closed_elements_ = 0;
  std::vector<std::optional<RowIndex>> sizes_;
};

}  // namespace weir
