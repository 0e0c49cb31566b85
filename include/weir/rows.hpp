#pragma once

#include <functional>
#include <ranges>
#include <span>
#include <vector>

#include "weir/batch.hpp"
#include "weir/mapping.hpp"

/// C++ values as the rows of batches. A struct has a column for each member, under the member's name; a tuple
/// has one for each element; any other value is a row of one column.
namespace weir {

template <class T>
struct Change {
  ChangeKind kind = ChangeKind::insert;
  T row;

  friend bool operator==(const Change&, const Change&) = default;
};

/// The columns that a C++ type has.
struct RowShape {
  Schema columns;
  /// Whether they are matched with other columns by name, or else by position.
  bool named = false;
};

namespace detail {

template <class T>
concept HasFields = std::constructible_from<typename Mapping<T>::Reader, std::span<const Column>>;

}  // namespace detail

template <class T>
RowShape shape_of() {
  if constexpr (detail::HasFields<T>) {
    return {sql_type<T>().fields(), detail::Struct<T>};
  } else {
    return {{{"f0", sql_type<T>()}}};
  }
}

/// Reads columns that have the types of `shape_of<T>()`, and that outlive it. Later columns are ignored.
template <class T>
class RowReader {
public:
  explicit RowReader(std::span<const Column> columns) : reader_{reader_of(columns)} {}

  /// Reuses the memory that `value` holds.
  void read(RowIndex row, T& value) const { reader_.read(row, value); }
  T operator()(RowIndex row) const {
    T value{};
    read(row, value);
    return value;
  }

private:
  using Reader = Mapping<T>::Reader;

  static Reader reader_of(std::span<const Column> columns) {
    if constexpr (detail::HasFields<T>) {
      return Reader{columns};
    } else {
      return Reader{columns.front()};
    }
  }

  Reader reader_;
};

namespace detail {

/// Sets a row of a ROW whose fields are the columns of `shape_of<T>()`.
template <class T>
void write_row(ColumnBuilder& rows, RowIndex row, const T& value) {
  Mapping<T>::write(HasFields<T> ? rows : rows.child(0), row, value);
}

/// The part of `RowWriter` that is the same for all types.
class BatchWriter {
public:
  RowIndex size() const { return size_; }
  bool empty() const { return size_ == 0; }
  /// A dense batch of the rows so far. The writer is then empty.
  Batch take();

protected:
  explicit BatchWriter(const RowShape& shape) : rows_{Type::row(shape.columns)} {}

  /// A ROW with room for the row `size()`.
  ColumnBuilder& room() {
    if (size_ == rows_.size()) grow();
    return rows_;
  }
  void end_row(ChangeKind kind) {
    if (kind != ChangeKind::insert) note(kind);
    ++size_;
  }
  /// Undoes what a row that threw has left, such as NULLs.
  void drop_unfinished_row() { rows_.resize(size_); }

private:
  void grow();
  void note(ChangeKind kind);

  ColumnBuilder rows_;
  RowIndex size_ = 0;
  RowIndex last_size_ = 0;
  /// Up to the last row that is no insert.
  std::vector<ChangeKind> kinds_;
};

}  // namespace detail

/// Collects values as a batch with the columns of `shape_of<T>()`.
template <class T>
class RowWriter : public detail::BatchWriter {
public:
  RowWriter() : BatchWriter{shape_of<T>()} {}

  /// Throws, and adds nothing, if a number does not fit its SQL type.
  void push(const T& row, ChangeKind kind = ChangeKind::insert) {
    try {
      detail::write_row(room(), size(), row);
    } catch (...) {
      drop_unfinished_row();
      throw;
    }
    end_row(kind);
  }
};

template <std::ranges::input_range Rows>
Batch to_batch(Rows&& rows) {
  RowWriter<std::ranges::range_value_t<Rows>> writer;
  for (const auto& row : rows) writer.push(row);
  return writer.take();
}

/// Turns batches with one list of columns into batches with another. For one thread at a time; a copy is
/// independent.
///
/// It converts as an INSERT would, and also to narrower integers and floats. An overflow is an error, and so
/// is a NULL where there can be none. No time zone is applied: a TIMESTAMP counts as a reading in UTC.
class RowAdapter {
public:
  /// Every column of `to` must be among `from`. Throws if they do not fit.
  static RowAdapter reading(const Schema& from, const RowShape& to);
  /// Every column of `from` must be among `to`, whose other columns are NULL. Throws if they do not fit.
  static RowAdapter writing(const RowShape& from, const Schema& to);

  /// Keeps the rows, with their kinds.
  Batch operator()(const Batch& batch) { return convert_(batch); }

private:
  explicit RowAdapter(std::function<Batch(const Batch&)> convert) : convert_{std::move(convert)} {}

  std::function<Batch(const Batch&)> convert_;
};

}  // namespace weir
