#pragma once

#include <string>

#include "core/storage.hpp"
#include "weir/column.hpp"
#include "weir/selection.hpp"

/// The two passes that turn columns into byte strings: find each row's size, then write into the rows.
///
/// An `Encoding` has `size(value)` and `write(char*, value)` for each scalar type, `null_byte()`, and
/// `mark_byte(bool)`: a nested value starts with a true mark, has another before each element of a list,
/// and a false one after the last.
namespace weir {

template <class Encoding>
void append_encoded(const Encoding& encoding, std::string& out, const Column& column, RowIndex row) {
  const Storage storage = column.type().storage();
  if (column.is_null(row)) {
    out += encoding.null_byte();
  } else if (is_scalar(storage)) {
    visit_scalar(storage, [&]<class T>(std::type_identity<T>) {
      const size_t start = out.size();
      out.resize(start + encoding.size(column.at<T>(row)));
      encoding.write(&out[start], column.at<T>(row));
    });
  } else if (storage == Storage::row) {
    out += encoding.mark_byte(true);
    for (const Column& field : column.children()) append_encoded(encoding, out, field, row);
  } else {
    out += encoding.mark_byte(true);
    const ListRef list = column.at<ListRef>(row);
    for (RowIndex element = list.first; element < list.end(); ++element) {
      out += encoding.mark_byte(true);
      for (const Column& child : column.children()) append_encoded(encoding, out, child, element);
    }
    out += encoding.mark_byte(false);
  }
}

template <class Encoding>
void add_encoded_sizes(const Encoding& encoding, const Column& column, const Selection& rows, size_t* size) {
  if (!is_scalar(column.type().storage())) {
    std::string scratch;
    for (const RowIndex row : rows) {
      scratch.clear();
      append_encoded(encoding, scratch, column, row);
      *size++ += scratch.size();
    }
    return;
  }
  visit_scalar(column.type().storage(), [&]<class T>(std::type_identity<T>) {
    const ColumnView<T> values = column.view<T>();
    for (const RowIndex row : rows) *size++ += values.is_null(row) ? 1 : encoding.size(values[row]);
  });
}

/// Advances each row's cursor.
template <class Encoding>
void write_encoded(const Encoding& encoding, const Column& column, const Selection& rows, char** cursor) {
  if (!is_scalar(column.type().storage())) {
    std::string scratch;
    for (const RowIndex row : rows) {
      scratch.clear();
      append_encoded(encoding, scratch, column, row);
      *cursor += scratch.copy(*cursor, scratch.size());
      ++cursor;
    }
    return;
  }
  visit_scalar(column.type().storage(), [&]<class T>(std::type_identity<T>) {
    const ColumnView<T> values = column.view<T>();
    for (const RowIndex row : rows) {
      char* out = *cursor;
      if (values.is_null(row)) {
        *out++ = encoding.null_byte();
      } else {
        out = encoding.write(out, values[row]);
      }
      *cursor++ = out;
    }
  });
}

}  // namespace weir
