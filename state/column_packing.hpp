#pragma once

#include <string>
#include <vector>

#include "core/prefetch.hpp"
#include "core/storage.hpp"
#include "state/packed_rows.hpp"
#include "weir/column.hpp"
#include "weir/selection.hpp"

/// Turns columns into byte strings.
///
/// An `Encoding` has `write(char*, value)` for each scalar type, which takes at most `most_scalar_bytes`, and
/// for a string `most_bytes_for(size)` more. It has `null_byte()`, and `mark_byte(bool)`: a nested value
/// starts with a true mark, has another before each element of a list, and a false one after the last.
namespace weir {

inline constexpr size_t most_scalar_bytes = 1 + sizeof(Int128);

template <class Encoding>
void append_encoded(const Encoding& encoding, std::string& out, const Column& column, RowIndex row) {
  const Storage storage = column.type().storage();
  if (column.is_null(row)) {
    out += encoding.null_byte();
  } else if (is_scalar(storage)) {
    visit_scalar(storage, [&]<class T>(std::type_identity<T>) {
      const size_t start = out.size();
      size_t room = most_scalar_bytes;
      if constexpr (std::is_same_v<T, StringRef>) room += Encoding::most_bytes_for(column.at<T>(row).size());
      out.resize(start + room);
      out.resize(encoding.write(&out[start], column.at<T>(row)) - out.data());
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

/// A column as the loop over rows needs it.
template <class Encoding>
class EncodedColumn {
public:
  EncodedColumn(Encoding encoding, const Column& column)
      : encoding_{encoding},
        column_{&column},
        storage_{column.type().storage()},
        nulls_{column.nulls()},
        values_{&column.at<char>(0)},
        mask_{column.is_constant() ? 0 : no_row} {}

  /// Writes at `out`, and leaves `spare` bytes of room after the value, as there must be before it.
  /// `later` is a row that will be written soon.
  char* write(char* out, RowIndex row, RowIndex later, PackedRows& rows, size_t spare) const {
    if (nulls_.is_null(row)) {
      *out = encoding_.null_byte();
      return out + 1;
    }
    switch (storage_) {
      case Storage::boolean: return encoding_.write(out, at<bool>(row));
      case Storage::float64: return encoding_.write(out, at<double>(row));
      case Storage::decimal: return encoding_.write(out, at<Int128>(row));
      case Storage::timestamp: return encoding_.write(out, at<Timestamp>(row));
      case Storage::string: {
        // The bytes are often in another core's cache.
        if (!nulls_.is_null(later)) {
          const std::string_view next = at<StringRef>(later).view();
          prefetch(next.data());
          prefetch(next.data() + next.size());
        }
        const auto& text = at<StringRef>(row);
        return encoding_.write(rows.room_at(out, Encoding::most_bytes_for(text.size()) + spare), text);
      }
      case Storage::row:
      case Storage::list: return write_nested(out, row, rows, spare);
      default: return encoding_.write(out, at<int64_t>(row));
    }
  }

private:
  template <class T>
  const T& at(RowIndex row) const {
    return reinterpret_cast<const T*>(values_)[row & mask_];
  }

  [[gnu::noinline]] char* write_nested(char* out, RowIndex row, PackedRows& rows, size_t spare) const {
    std::string bytes;
    append_encoded(encoding_, bytes, *column_, row);
    out = rows.room_at(out, bytes.size() + spare);
    return out + bytes.copy(out, bytes.size());
  }

  Encoding encoding_;
  const Column* column_;
  Storage storage_;
  NullsView nulls_;
  const char* values_;
  RowIndex mask_;
};

/// Replaces the rows of `packed`.
template <class Encoding>
void encode_rows(const std::vector<EncodedColumn<Encoding>>& columns, const Selection& rows,
                 PackedRows& packed) {
  constexpr size_t prefetch_distance = 12;
  const size_t spare = columns.size() * most_scalar_bytes;
  packed.fill(rows.size(), spare, [&, all = std::span{columns}, rows](size_t index, char* out) {
    const RowIndex row = rows[index];
    const RowIndex later = rows[std::min<size_t>(index + prefetch_distance, rows.size() - 1)];
    for (const EncodedColumn<Encoding>& column : all) out = column.write(out, row, later, packed, spare);
    return out;
  });
}

}  // namespace weir
