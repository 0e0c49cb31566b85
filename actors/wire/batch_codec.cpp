#include "actors/wire/batch_codec.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "actors/wire/type_codec.hpp"
#include "core/storage.hpp"
#include "weir/column_builder.hpp"

// A column is a flag, a byte per row for NULLs if the flag is set, and then the other rows' values:
//
//     fixed width   the values
//     string        32-bit sizes, then the bytes
//     list          32-bit sizes, then each child as a column of all the elements
//     row           each field as a column of all the rows, NULL or not
//
// A ROW always has its bytes for NULLs, so that every column takes at least a byte per row.
namespace weir::wire {
namespace {

using Rows = std::span<const RowIndex>;

constexpr RowIndex most_rows = RowIndex{1} << 26U;
constexpr std::array<RowIndex, 1> row_of_constant{0};

std::vector<RowIndex> elements_of(const Column& lists, Rows rows) {
  const ColumnView<ListRef> view = lists.view<ListRef>();
  std::vector<RowIndex> elements;
  for (const RowIndex row : rows) {
    if (view.is_null(row)) continue;
    for (RowIndex element = view[row].first; element < view[row].end(); ++element)
      elements.push_back(element);
  }
  return elements;
}

size_t size_of_column(const Column& column, Rows rows);

size_t size_of_children(const Column& column, Rows rows) {
  size_t size = 0;
  for (const Column& child : column.children()) size += size_of_column(child, rows);
  return size;
}

size_t size_of_column(const Column& column, Rows rows) {
  const Storage storage = column.type().storage();
  if (column.is_constant() && column.is_null(0)) return rows.size();
  if (storage == Storage::row) return rows.size() + size_of_children(column, rows);
  size_t size = rows.size() * sizeof(uint32_t);
  if (storage == Storage::list) return size + size_of_children(column, elements_of(column, rows));
  if (storage != Storage::string)
    return rows.size() * visit_scalar(storage, []<class T>(std::type_identity<T>) { return sizeof(T); });
  const ColumnView<StringRef> texts = column.view<StringRef>();
  for (const RowIndex row : rows) size += texts.is_null(row) ? 0 : texts[row].size();
  return size;
}

// Writing.

/// Returns the rows that are not NULL, which may be kept in `storage`.
Rows write_nulls(Writer& out, const Column& column, Rows rows, std::vector<RowIndex>& storage) {
  const NullsView nulls = column.nulls();
  const auto is_null = [nulls](RowIndex row) { return nulls.is_null(row); };
  const bool has_flags =
      column.type().is(TypeKind::row) || (column.may_have_nulls() && std::ranges::any_of(rows, is_null));
  out.put(has_flags);
  if (!has_flags) return rows;
  std::ranges::transform(rows, out.extend(rows.size()), is_null);
  storage.reserve(rows.size());
  std::ranges::remove_copy_if(rows, std::back_inserter(storage), is_null);
  return storage;
}

template <class Value>
void write_each(Writer& out, Rows rows, Value value_of) {
  constexpr size_t width = sizeof(value_of(0));
  char* to = out.extend(rows.size() * width);
  for (const RowIndex row : rows) store(std::exchange(to, to + width), value_of(row));
}

template <class T>
void write_values(Writer& out, ColumnView<T> values, Rows rows) {
  write_each(out, rows, [values](RowIndex row) { return values[row]; });
}

void write_values(Writer& out, ColumnView<StringRef> texts, Rows rows) {
  size_t total = 0;
  write_each(out, rows, [texts, &total](RowIndex row) {
    total += texts[row].size();
    return texts[row].size();
  });
  // A copy of fixed size needs no call. What it writes past a short string is overwritten, or taken back.
  constexpr size_t slack = StringRef::inline_capacity;
  char* to = out.extend(total + slack);
  for (const RowIndex row : rows) {
    const std::string_view text = texts[row].view();
    if (texts[row].is_inline()) {
      std::memcpy(to, text.data(), slack);
    } else {
      std::memcpy(to, text.data(), text.size());
    }
    to += text.size();
  }
  out.take_back(slack);
}

void write_column(Writer& out, const Column& column, Rows rows) {
  std::vector<RowIndex> storage;
  const Rows present = write_nulls(out, column, rows, storage);
  if (column.type().storage() == Storage::row) {
    for (const Column& field : column.children()) write_column(out, field, rows);
  } else if (column.type().storage() == Storage::list) {
    write_each(out, present, [lists = column.view<ListRef>()](RowIndex row) { return lists[row].size; });
    const std::vector<RowIndex> elements = elements_of(column, present);
    for (const Column& child : column.children()) write_column(out, child, elements);
  } else {
    visit_scalar(column.type().storage(),
                 [&]<class T>(std::type_identity<T>) { write_values(out, column.view<T>(), present); });
  }
}

/// `rows` is dense, and has no columns.
void write_kinds_and_marks(Writer& out, const Batch& rows) {
  out.put(!rows.insert_only());
  if (!rows.insert_only()) {
    std::ranges::transform(rows.rows(), out.extend(rows.size()),
                           [&](RowIndex row) { return static_cast<char>(rows.kind(row)); });
  }
  out.put<uint32_t>(rows.marks().size());
  for (const WatermarkMark& mark : rows.marks()) {
    out.put(mark.row);
    out.put(mark.watermark);
  }
}

// Reading.

/// How many columns a builder of this type sets memory aside for, with each row.
size_t columns_per_row(const Type& type) {
  size_t count = 1;
  if (!type.is(TypeKind::row)) return count;
  for (const Field& field : type.fields()) count += columns_per_row(field.type);
  return count;
}

/// The rows of a column that are not NULL.
Selection read_nulls(Reader& in, const ColumnBuilder& column) {
  Selection all = Selection::all(column.size());
  if (!in.take_flag()) {
    if (column.type().is(TypeKind::row)) throw malformed("a ROW does not say where it is NULL");
    return all;
  }
  return all.filter([flags = in.take_bytes(all.size())](RowIndex row) { return flags[row] == 0; });
}

template <class T>
void read_values(Reader& in, ColumnBuilder& column, const Selection& rows) {
  const std::string_view bytes = in.take_bytes(rows.size() * sizeof(T));
  const char* from = bytes.data();
  T* values = column.values<T>();
  if constexpr (std::is_same_v<T, bool>) {
    for (const RowIndex row : rows) values[row] = *from++ != 0;
  } else if (rows.size() == column.size()) {
    bytes.copy(column.values<char>(), bytes.size());
  } else {
    for (const RowIndex row : rows) values[row] = load<T>(std::exchange(from, from + sizeof(T)));
  }
}

/// The sizes of strings or of lists.
class Sizes {
public:
  Sizes(Reader& in, size_t count) : next_{in.take_bytes(count * sizeof(uint32_t)).data()} {
    for (size_t i = 0; i < count; ++i) total_ += load<uint32_t>(next_ + (i * sizeof(uint32_t)));
    in.require(total_);
  }

  size_t total() const { return total_; }
  uint32_t next() { return load<uint32_t>(std::exchange(next_, next_ + sizeof(uint32_t))); }

private:
  const char* next_;
  size_t total_ = 0;
};

template <>
void read_values<StringRef>(Reader& in, ColumnBuilder& column, const Selection& rows) {
  Sizes sizes{in, rows.size()};
  const auto text = std::make_shared<Buffer>(sizes.total());
  in.take_bytes(text->size()).copy(text->data(), text->size());
  column.keep_alive(text);
  const char* from = text->data();
  for (const RowIndex row : rows) {
    const uint32_t size = sizes.next();
    column.set<StringRef>(row, StringRef{{std::exchange(from, from + size), size}});
  }
}

void read_lists(Reader& in, ColumnBuilder& column, const Selection& rows) {
  Sizes sizes{in, rows.size()};
  for (const Field& child : column.type().fields()) in.require(sizes.total() * columns_per_row(child.type));
  for (const RowIndex row : rows) column.set_list(row, sizes.next());
}

void read_column(Reader& in, ColumnBuilder& column) {
  const Selection present = read_nulls(in, column);
  const Storage storage = column.type().storage();
  if (storage == Storage::list) read_lists(in, column, present);
  if (is_scalar(storage))
    visit_scalar(storage, [&]<class T>(std::type_identity<T>) { read_values<T>(in, column, present); });
  for (size_t child = 0; child < column.type().fields().size(); ++child) read_column(in, column.child(child));
  // Last, so that the fields of a NULL row are NULL whatever the bytes say.
  if (present.size() == column.size()) return;
  for (const RowIndex row : Selection::all(column.size()).without(present)) column.set_null(row);
}

Column read_typed_column(Reader& in, RowIndex rows) {
  Type type = read_type(in);
  const bool is_constant = in.take_flag();
  if (is_constant) rows = 1;
  in.require(rows * columns_per_row(type));
  ColumnBuilder column{std::move(type), rows};
  read_column(in, column);
  return is_constant ? std::move(column).finish_constant() : std::move(column).finish();
}

std::vector<ChangeKind> read_kinds(Reader& in, RowIndex rows) {
  const std::string_view bytes = in.take_bytes(in.take_flag() ? rows : 0);
  std::vector<ChangeKind> kinds(bytes.size());
  std::ranges::transform(bytes, kinds.begin(), [](char byte) { return static_cast<ChangeKind>(byte); });
  if (!kinds.empty() && std::ranges::max(kinds) > ChangeKind::remove)
    throw malformed("a kind of change is unknown");
  return kinds;
}

std::vector<WatermarkMark> read_marks(Reader& in) {
  std::vector<WatermarkMark> marks;
  for (auto left = in.take<uint32_t>(); left > 0; --left) {
    const WatermarkMark mark{in.take<RowIndex>(), in.take<Millis>()};
    if (!marks.empty() && (mark.row < marks.back().row || mark.watermark < marks.back().watermark))
      throw malformed("its watermarks descend");
    marks.push_back(mark);
  }
  return marks;
}

}  // namespace

size_t estimate_size(const Batch& batch) {
  const std::vector<RowIndex> rows = batch.rows().to_vector();
  size_t size = batch.insert_only() ? 0 : rows.size();
  for (const Column& column : batch.columns())
    size += size_of_column(column, column.is_constant() ? Rows{row_of_constant} : Rows{rows});
  return size;
}

void write_batch(Writer& out, const Batch& batch) {
  const std::vector<RowIndex> rows = batch.rows().to_vector();
  out.put(batch.size());
  write_kinds_and_marks(out, batch.with_columns({}).gather(rows));
  out.put<uint32_t>(batch.columns().size());
  for (const Column& column : batch.columns()) {
    write_type(out, column.type());
    out.put(column.is_constant());
    write_column(out, column, column.is_constant() ? Rows{row_of_constant} : Rows{rows});
  }
}

Batch read_batch(Reader& in) {
  const auto rows = in.take<RowIndex>();
  if (rows > most_rows) throw malformed("a batch has too many rows");
  std::vector<ChangeKind> kinds = read_kinds(in, rows);
  std::vector<WatermarkMark> marks = read_marks(in);
  std::vector<Column> columns;
  for (auto left = in.take<uint32_t>(); left > 0; --left) columns.push_back(read_typed_column(in, rows));
  return Batch{std::move(columns), Selection::all(rows), std::move(kinds)}.with_marks(std::move(marks));
}

}  // namespace weir::wire
