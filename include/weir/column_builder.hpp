#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "weir/column.hpp"
#include "weir/selection.hpp"

namespace weir {

/// Fills a column, in any order. A row is undefined until it is set, and is set once.
class ColumnBuilder {
public:
  /// Whether a bulk copy points at its source's long strings, keeping all of its text alive.
  enum class Strings : uint8_t { share, copy };

  explicit ColumnBuilder(Type type, RowIndex size = 0);
  ColumnBuilder(ColumnBuilder&&) = default;
  ColumnBuilder& operator=(ColumnBuilder&&) = default;
  ColumnBuilder(const ColumnBuilder&) = delete;
  ColumnBuilder& operator=(const ColumnBuilder&) = delete;
  ~ColumnBuilder() = default;

  const Type& type() const { return type_; }
  RowIndex size() const { return size_; }
  /// Amortised constant time per row. Rows that are cut off come back undefined.
  void resize(RowIndex size);

  /// `T` is the C++ type of `type().storage()`. Valid until the next `resize`.
  template <class T>
  T* values() {
    return reinterpret_cast<T*>(values_->data());
  }
  /// The bytes of a long `StringRef` need `keep_alive`.
  template <class T>
  void set(RowIndex row, const std::type_identity_t<T>& value) {
    values<T>()[row] = value;
  }

  /// Copies `text`.
  void set_text(RowIndex row, std::string_view text) {
    set<StringRef>(row, StringRef{text.size() <= StringRef::inline_capacity ? text : own(text)});
  }
  void keep_alive(BufferPtr text);
  void keep_alive(const Column& strings);

  /// Makes the fields of a row NULL too.
  void set_null(RowIndex row);
  /// For columns that are mostly NULL: follow with `clear_null` and a value for each row that is not.
  void set_all_null();
  /// Leaves the fields of a row as they are.
  void clear_null(RowIndex row) {
    if (nulls_ != nullptr) nulls_->data()[row] = 0;
  }

  /// A row is set by setting the same row of each child.
  ColumnBuilder& child(size_t field) { return children_[field]; }
  /// Makes `row` an array or map of `size` new rows of the children, for the caller to set.
  ListRef set_list(RowIndex row, RowIndex size);

  /// Copies one value. The column's type must have this builder's storage, inside and out.
  void copy_value(RowIndex row, const Column& from, RowIndex from_row);
  /// Sets each of `rows` to the same row of `from`.
  void copy_rows(const Selection& rows, const Column& from);
  /// Sets the rows from `first` on to `from_rows` of `from`. `no_row` gives NULL.
  void gather(RowIndex first, const Column& from, std::span<const RowIndex> from_rows,
              Strings strings = Strings::share);

  Column finish() &&;
  /// The first row as a constant.
  Column finish_constant() &&;

private:
  std::string_view own(std::string_view text);
  char* null_flags();
  void reserve(RowIndex capacity);
  template <class Moves>
  void copy(const Column& from, const Moves& moves, Strings strings);
  void copy_list(RowIndex row, const Column& from, ListRef list, Strings strings);

  Type type_;
  RowIndex size_ = 0;
  RowIndex capacity_ = 0;
  std::shared_ptr<Buffer> values_;
  std::shared_ptr<Buffer> nulls_;
  std::vector<ColumnBuilder> children_;
  std::vector<BufferPtr> text_;
  std::span<char> free_text_;
  size_t owned_text_bytes_ = 0;
};

/// A constant column. `T` is the C++ type of `type.storage()`.
template <class T>
Column constant(Type type, const std::type_identity_t<T>& value) {
  ColumnBuilder builder{std::move(type), 1};
  builder.set<T>(0, value);
  return std::move(builder).finish_constant();
}

Column constant_text(Type type, std::string_view text);

}  // namespace weir
