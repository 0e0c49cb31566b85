#include "state/row_codec.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include "core/bytes.hpp"
#include "core/canonical.hpp"
#include "state/column_packing.hpp"
#include "weir/column_builder.hpp"

// A packed scalar is a tag and its bytes. The tag is 0 for NULL, and otherwise one more than the number of
// bytes; a string too long for that has the largest tag, and its size in four bytes.
namespace weir {
namespace {

constexpr uint8_t long_tag = UINT8_MAX;
constexpr size_t longest_short_text = long_tag - 2;

/// Most decimals and timestamps need only one of their two words.
bool is_narrow(Int128 value) { return value == static_cast<int64_t>(value); }
bool is_narrow(Timestamp value) { return value.nanos == 0; }

template <class T>
char* write_tagged(char* out, const T& value) {
  *out = sizeof value + 1;
  store(out + 1, value);
  return out + 1 + sizeof value;
}

struct RowEncoding {
  static char null_byte() { return 0; }
  static char mark_byte(bool more) { return more ? 1 : 0; }

  static size_t most_bytes_for(size_t text_size) { return text_size; }

  static char* write(char* out, auto value) { return write_tagged(out, value); }
  static char* write(char* out, double value) { return write_tagged(out, canonical(value)); }
  static char* write(char* out, Int128 value) {
    return is_narrow(value) ? write_tagged(out, static_cast<int64_t>(value)) : write_tagged(out, value);
  }
  static char* write(char* out, Timestamp value) {
    return is_narrow(value) ? write_tagged(out, value.millis) : write_tagged(out, value);
  }
  static char* write(char* out, const StringRef& text) {
    *out++ = static_cast<char>(text.size() > longest_short_text ? long_tag : text.size() + 1);
    if (text.size() > longest_short_text) {
      store(out, text.size());
      out += sizeof(uint32_t);
    }
    if (!text.is_inline()) return copy_bytes(out, text.view());
    std::memcpy(out, text.view().data(), StringRef::inline_capacity);
    return out + text.size();
  }
};

struct TightEncoding : RowEncoding {
  using RowEncoding::write;

  static char* write(char* out, int64_t value) {
    const int size = static_cast<int>(sizeof value) - (__builtin_clrsbll(value) / CHAR_BIT);
    *out = static_cast<char>(size + 1);
    store(out + 1, value);
    return out + 1 + size;
  }
  static char* write(char* out, Int128 value) {
    return is_narrow(value) ? write(out, static_cast<int64_t>(value)) : write_tagged(out, value);
  }
  static char* write(char* out, Timestamp value) {
    return is_narrow(value) ? write(out, value.millis) : write_tagged(out, value);
  }
};

/// The integer in the low `size` bytes of `word`.
int64_t sign_extended(uint64_t word, size_t size) {
  const size_t unused_bits = CHAR_BIT * (sizeof word - size);
  return static_cast<int64_t>(word << unused_bits) >> unused_bits;
}

template <class Encoding>
void pack_columns(std::span<const Column> columns, const Selection& rows, PackedRows& packed) {
  std::vector<EncodedColumn<Encoding>> encoded;
  encoded.reserve(columns.size());
  for (const Column& column : columns) encoded.emplace_back(Encoding{}, column);
  encode_rows(encoded, rows, packed);
}

/// Reads a scalar that is not NULL from a padded buffer, and moves past it.
template <class T>
T read_scalar(const char*& cursor) {
  size_t size = static_cast<uint8_t>(*cursor++) - 1;
  if (std::is_same_v<T, StringRef> && size > longest_short_text) {
    size = load<uint32_t>(cursor);
    cursor += sizeof(uint32_t);
  }
  const char* bytes = std::exchange(cursor, cursor + size);
  if constexpr (std::is_same_v<T, StringRef>) {
    return StringRef{{bytes, size}};
  } else if constexpr (sizeof(T) > sizeof(int64_t)) {
    return size == sizeof(T) ? load<T>(bytes) : T{sign_extended(load<uint64_t>(bytes), size)};
  } else if constexpr (std::is_same_v<T, int64_t>) {
    return sign_extended(load<uint64_t>(bytes), size);
  } else {
    return load<T>(bytes);
  }
}

void read_nested(ColumnBuilder& out, RowIndex row, const char*& cursor, const BufferPtr& text);

/// Reads one value from each cursor into the rows from `first` on.
void read_values(ColumnBuilder& out, RowIndex first, std::span<const char*> cursors, const BufferPtr& text) {
  const Storage storage = out.type().storage();
  const auto read_each = [&](auto read) {
    RowIndex row = first;
    for (const char*& cursor : cursors) {
      if (*cursor == RowEncoding::null_byte()) {
        out.set_null(row++);
        ++cursor;
      } else {
        read(row++, cursor);
      }
    }
  };
  if (!is_scalar(storage)) {
    return read_each([&](RowIndex row, const char*& cursor) { read_nested(out, row, cursor, text); });
  }
  if (storage == Storage::string) out.keep_alive(text);
  visit_scalar(storage, [&]<class T>(std::type_identity<T>) {
    read_each([values = out.values<T>()](RowIndex row, const char*& cursor) {
      values[row] = read_scalar<T>(cursor);
    });
  });
}

void read_nested(ColumnBuilder& out, RowIndex row, const char*& cursor, const BufferPtr& text) {
  const auto read_children = [&](RowIndex child_row) {
    for (size_t i = 0; i < out.type().fields().size(); ++i)
      read_values(out.child(i), child_row, {&cursor, 1}, text);
  };
  ++cursor;
  if (out.type().is(TypeKind::row)) return read_children(row);
  ListRef list = out.set_list(row, 0);
  for (; *cursor++ == RowEncoding::mark_byte(true); ++list.size) read_children(out.set_list(row, 1).first);
  out.set<ListRef>(row, list);
}

const char* end_of_value(const char* cursor, const Type& type) {
  const auto tag = static_cast<uint8_t>(*cursor);
  if (*cursor == RowEncoding::null_byte()) return cursor + 1;
  if (tag == long_tag) return cursor + 1 + sizeof(uint32_t) + load<uint32_t>(cursor + 1);
  if (!type.is_nested()) return cursor + tag;
  const auto skip_children = [&] {
    for (const Field& field : type.fields()) cursor = end_of_value(cursor, field.type);
  };
  ++cursor;
  if (type.is(TypeKind::row)) {
    skip_children();
  } else {
    while (*cursor++ == RowEncoding::mark_byte(true)) skip_children();
  }
  return cursor;
}

}  // namespace

const PackedRows& RowPacker::pack(std::span<const Column> columns, const Selection& rows) {
  if (packing_ == Packing::tight) {
    pack_columns<TightEncoding>(columns, rows, packed_);
  } else if (columns.size() == 1 && columns[0].type().storage() == Storage::int64 &&
             !columns[0].may_have_nulls()) {
    // The commonest key gets a loop of its own.
    packed_.fill(rows.size(), most_scalar_bytes,
                 [rows, values = columns[0].view<int64_t>()](size_t index, char* out) {
                   return RowEncoding::write(out, values[rows[index]]);
                 });
  } else {
    pack_columns<RowEncoding>(columns, rows, packed_);
  }
  return packed_;
}

std::vector<Column> unpack_rows(std::span<const Type> types, const PackedRows& rows) {
  std::vector<const char*> cursors(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) cursors[i] = rows[i].data();
  std::vector<Column> columns;
  columns.reserve(types.size());
  for (const Type& type : types) {
    ColumnBuilder builder{type, static_cast<RowIndex>(rows.size())};
    read_values(builder, 0, cursors, rows.buffer());
    columns.push_back(std::move(builder).finish());
  }
  return columns;
}

std::string_view packed_value_at(std::string_view row, std::span<const Type> types, size_t column) {
  const char* start = row.data();
  for (const Type& type : types.first(column)) start = end_of_value(start, type);
  return {start, end_of_value(start, types[column])};
}

void pack_value(std::string& out, const Column& column, RowIndex row) {
  append_encoded(RowEncoding{}, out, column, row);
}

void pack_integer(char* out, int64_t value) { RowEncoding::write(out, value); }

std::optional<int64_t> unpack_integer(std::string_view value) {
  if (value.front() == RowEncoding::null_byte()) return std::nullopt;
  const std::string_view bytes = value.substr(1, sizeof(uint64_t));
  uint64_t word = 0;
  copy_bytes(reinterpret_cast<char*>(&word), bytes);
  return sign_extended(word, bytes.size());
}

Batch PackedChanges::take() {
  if (empty()) return {};
  Batch batch{unpack_rows(types_, rows_), Selection::all(static_cast<RowIndex>(rows_.size())), kinds_};
  rows_.clear();
  kinds_.clear();
  return batch;
}

}  // namespace weir
