#pragma once

#include <memory>
#include <span>
#include <vector>

#include "weir/buffer.hpp"
#include "weir/selection.hpp"
#include "weir/type.hpp"
#include "weir/values.hpp"

namespace weir {

/// Which rows of a column are NULL. Valid while the column lives.
class NullsView {
public:
  bool is_null(RowIndex row) const { return flags_[row & mask_]; }

private:
  friend class Column;
  NullsView(const bool* flags, RowIndex mask) : flags_{flags}, mask_{mask} {}

  const bool* flags_;
  RowIndex mask_;
};

/// Typed access for hot loops. Every row of a constant column is masked to its one value, so a single
/// loop serves all mixes of constant and varying arguments.
template <class T>
class ColumnView : public NullsView {
public:
  /// Undefined for a NULL row.
  const T& operator[](RowIndex row) const { return values_[row & mask_]; }

private:
  friend class Column;
  ColumnView(NullsView nulls, const T* values, RowIndex mask)
      : NullsView{nulls}, values_{values}, mask_{mask} {}

  const T* values_;
  RowIndex mask_;
};

/// Immutable values of one type; copies share them. `ColumnBuilder` makes columns.
///
/// Only the rows that a batch selects are defined: never read another. The fields of a NULL row are NULL.
class Column {
public:
  /// A column that is NULL in every row.
  static Column null(const Type& type);

  const Type& type() const { return data_->type; }
  /// A constant column has the same value in every row, however many there are.
  bool is_constant() const { return data_->row_mask == 0; }
  /// 1 for a constant.
  RowIndex size() const { return data_->size; }

  bool may_have_nulls() const { return data_->nulls != nullptr; }
  bool is_null(RowIndex row) const { return nulls().is_null(row); }
  NullsView nulls() const {
    if (!may_have_nulls()) return {&never_null, 0};
    return {reinterpret_cast<const bool*>(data_->nulls->data()), data_->row_mask};
  }

  /// `T` is the C++ type of `type().storage()`.
  template <class T>
  ColumnView<T> view() const {
    return {nulls(), reinterpret_cast<const T*>(data_->values->data()), data_->row_mask};
  }
  template <class T>
  const T& at(RowIndex row) const {
    return view<T>()[row];
  }

  /// One column per field of `type()`. A row's children line up with it; a list's are found by `ListRef`.
  std::span<const Column> children() const { return data_->children; }
  const Column& child(size_t field) const { return data_->children[field]; }

  /// The same values under a type with the same storage, inside and out.
  Column with_type(const Type& type) const;
  /// The same values in `rows`. If none of those is NULL, it says so, which spares its readers the checks.
  Column narrowed_to(const Selection& rows) const;
  /// The value of one row as a constant.
  Column constant_of(RowIndex row) const;
  /// The values of `rows`, which may repeat and be in any order. `no_row` gives NULL.
  Column gather(std::span<const RowIndex> rows) const;

  /// Adds the buffers that this column keeps alive.
  void list_buffers(std::vector<const Buffer*>& buffers) const;

private:
  friend class ColumnBuilder;

  struct Data {
    Type type;
    RowIndex size = 0;
    RowIndex row_mask = no_row;
    BufferPtr values;
    BufferPtr nulls;
    std::vector<Column> children;
    /// What long strings point into.
    std::vector<BufferPtr> text;
  };

  static constexpr bool never_null = false;

  explicit Column(Data data);
  Column repeating_first_row() const;

  std::shared_ptr<const Data> data_;
};

}  // namespace weir
