#include "formats/text/conversion.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "core/base64.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "formats/text/padded_text.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

/// Reads timestamps. Neighbours mostly fall in the same minute, and then only their seconds are parsed.
class TimestampReader {
public:
  TimestampReader(const Type& type, const Spelling& spelling)
      : type_{type}, spelling_{spelling}, zone_size_{type.is(TypeKind::timestamp_ltz) ? 1U : 0U} {}

  std::optional<Timestamp> operator()(std::string_view text) {
    const std::optional<Millis> seconds = seconds_of(text);
    if (seconds && minute_ && load<UInt128>(text.data()) == minute_text_) {
      return Timestamp{*minute_ + *seconds, 0};
    }
    const std::optional<Timestamp> time = read_timestamp(text, type_, spelling_);
    if (seconds && time && text[minute_size - 3] == ':') {
      minute_text_ = load<UInt128>(text.data());
      minute_ = time->millis - *seconds;
    }
    return time;
  }

private:
  static constexpr size_t minute_size = std::string_view{"2025-03-14 18:30"}.size();

  /// Of a text that ends in `:56` or `:56.789` after the minute, and in `Z` if it is an instant.
  std::optional<Millis> seconds_of(std::string_view text) const {
    const size_t size = text.size() - minute_size - zone_size_;
    const bool has_millis = size == 7 && type_.precision() >= 3;
    if ((size != 3 && !has_millis) || (zone_size_ != 0 && text.back() != 'Z')) return std::nullopt;
    // With these bytes taken away, the separators are zero and the digits have their values.
    const uint64_t parts =
        (load<uint64_t>(&text[minute_size]) ^ load<uint64_t>(":00.000")) & ((uint64_t{1} << (8 * size)) - 1);
    constexpr uint64_t headroom = 0x007676767F767A7F;
    if ((((parts + headroom) | parts) & padded::in_each_byte(0x80)) != 0) return std::nullopt;
    const auto digit = [parts](unsigned index) { return static_cast<Millis>((parts >> (8 * index)) & 0xFU); };
    return (digit(1) * 10'000) + (digit(2) * 1000) + (digit(4) * 100) + (digit(5) * 10) + digit(6);
  }

  const Type& type_;
  const Spelling& spelling_;
  size_t zone_size_;
  UInt128 minute_text_ = 0;
  std::optional<Millis> minute_;
};

class Converter {
public:
  Converter(const CellTable& table, const Conversion& conversion, const DecodeInput& input)
      : table_{table}, conversion_{conversion}, spelling_{conversion.spelling}, input_{input} {}

  void fill(ColumnBuilder& out, const CellColumn& column) {
    if (column.cells().size() < out.size()) out.set_all_null();
    if (column.cells().empty()) return;
    if (column.type().is_nested()) return fill_nested(out, column);
    const Type& type = column.type();
    switch (type.kind()) {
      case TypeKind::boolean: return fill<bool>(out, column, read_boolean);
      case TypeKind::decimal: return fill_decimals(out, column);
      case TypeKind::float32: return fill<double>(out, column, [&](auto s) { return parse_float(plain(s)); });
      case TypeKind::float64:
        return fill<double>(out, column, [&](auto s) { return parse_double(plain(s)); });
      case TypeKind::character:
      case TypeKind::varchar: return fill_text(out, column);
      case TypeKind::binary:
      case TypeKind::varbinary: return fill_bytes(out, column);
      case TypeKind::date: return fill<int64_t>(out, column, [&](auto s) { return read_date(s, spelling_); });
      case TypeKind::time:
        return fill<int64_t>(out, column, [&](auto s) { return read_time(s, type.precision()); });
      case TypeKind::timestamp:
      case TypeKind::timestamp_ltz: return fill<Timestamp>(out, column, TimestampReader{type, spelling_});
      case TypeKind::null: return out.set_all_null();
      default: return fill_integers(out, column);
    }
  }

private:
  template <class T>
  void fill(ColumnBuilder& out, const CellColumn& column, auto read) {
    T* values = out.values<T>();
    clear_nulls(out, column);
    for (const Cell& cell : column.cells()) {
      if (const auto value = read(cell.text())) [[likely]] {
        values[cell.row] = *value;
      } else {
        set_unreadable(out, column, cell);
      }
    }
  }

  static void clear_nulls(ColumnBuilder& out, const CellColumn& column) {
    if (column.cells().size() == out.size()) return;
    for (const Cell& cell : column.cells()) out.clear_null(cell.row);
  }

  void fill_integers(ColumnBuilder& out, const CellColumn& column) {
    const TypeKind kind = column.type().kind();
    const uint64_t largest = kind == TypeKind::tinyint    ? INT8_MAX
                             : kind == TypeKind::smallint ? INT16_MAX
                             : kind == TypeKind::integer  ? INT32_MAX
                                                          : INT64_MAX;
    fill<int64_t>(out, column, [&](std::string_view text) -> std::optional<int64_t> {
      const std::optional<uint64_t> digits = padded::parse_digits(text);
      if (digits && *digits <= largest) [[likely]]
        return static_cast<int64_t>(*digits);
      const std::optional<int64_t> value = read_integer(text, spelling_);
      if (!value || !fits_integer(*value, kind)) return std::nullopt;
      return *value;
    });
  }

  void fill_decimals(ColumnBuilder& out, const CellColumn& column) {
    const Type& type = column.type();
    clear_nulls(out, column);
    for (const Cell& cell : column.cells()) {
      const ParsedDecimal parsed = parse_decimal(plain(cell.text()), type.precision(), type.scale());
      if (parsed.status == ParsedDecimal::Status::ok) {
        out.set<Int128>(cell.row, parsed.value);
      } else if (parsed.status == ParsedDecimal::Status::overflow && conversion_.overflow_is_null) {
        out.set_null(cell.row);
      } else {
        set_unreadable(out, column, cell);
      }
    }
  }

  void fill_text(ColumnBuilder& out, const CellColumn& column) {
    out.keep_alive(input_.buffer);
    for (const BufferPtr& text : table_.owned_text()) out.keep_alive(text);
    clear_nulls(out, column);
    auto* values = out.values<StringRef>();
    for (const Cell& cell : column.cells()) std::construct_at(values + cell.row, cell.text());
  }

  void fill_bytes(ColumnBuilder& out, const CellColumn& column) {
    clear_nulls(out, column);
    for (const Cell& cell : column.cells()) {
      scratch_.clear();
      if (append_decoded_base64(scratch_, ascii::trim(cell.text()))) {
        out.set_text(cell.row, scratch_);
      } else {
        set_unreadable(out, column, cell);
      }
    }
  }

  void fill_nested(ColumnBuilder& out, const CellColumn& column) {
    clear_nulls(out, column);
    const bool is_list = !column.type().is(TypeKind::row);
    if (is_list) {
      for (const Cell& cell : column.cells()) out.set_list(cell.row, cell.size);
      enclosing_lists_.push_back(&column);
    }
    for (size_t i = 0; i < column.children().size(); ++i) fill(out.child(i), column.children()[i]);
    if (is_list) enclosing_lists_.pop_back();
  }

  std::string_view plain(std::string_view number) { return plain_number(number, spelling_, scratch_); }

  [[gnu::noinline]] void set_unreadable(ColumnBuilder& out, const CellColumn& column, Cell cell) const {
    if (conversion_.ignore_errors || (spelling_.empty_is_null && ascii::trim(cell.text()).empty())) {
      return out.set_null(cell.row);
    }
    throw unreadable_value(column, cell.text())
        .hint(spelling_hint(cell.text(), column.type(), spelling_))
        .within(input_.place_of(table_.origins()[table_row_of(cell.row)]));
  }

  RowIndex table_row_of(RowIndex row) const {
    for (size_t depth = enclosing_lists_.size(); depth-- > 0;) {
      const Cell* list = enclosing_lists_[depth]->cells().data();
      for (; row >= list->size; ++list) row -= list->size;
      row = list->row;
    }
    return row;
  }

  const CellTable& table_;
  const Conversion& conversion_;
  const Spelling& spelling_;
  const DecodeInput& input_;
  std::vector<const CellColumn*> enclosing_lists_;
  std::string scratch_;
};

void require_text_type(const Type& type, std::string_view column, std::string_view format) {
  const bool has_keys = type.is(TypeKind::map) || type.is(TypeKind::multiset);
  if (type.is(TypeKind::opaque) || (has_keys && !type.fields().front().type.is_text())) {
    throw input_error("column `{}`: the {} format cannot hold {}", column, format, type.to_string())
        .hint(has_keys ? "the keys of a map must be strings" : "");
  }
  for (const Field& field : type.fields()) require_text_type(field.type, column, format);
}

}  // namespace

void require_text_types(const Schema& columns, std::string_view format) {
  for (const Field& column : columns) require_text_type(column.type, column.name, format);
}

std::vector<Column> convert(const CellTable& table, const Conversion& conversion, const DecodeInput& input) {
  Converter converter{table, conversion, input};
  std::vector<Column> columns;
  columns.reserve(table.root().children().size());
  for (const CellColumn& cells : table.root().children()) {
    if (cells.cells().empty()) {
      columns.push_back(Column::null(cells.type()));
      continue;
    }
    ColumnBuilder column{cells.type(), table.size()};
    converter.fill(column, cells);
    columns.push_back(std::move(column).finish());
  }
  return columns;
}

Error unreadable_value(const CellColumn& column, std::string_view text) {
  return input_error("column `{}`: cannot read {} as {}", column.path(), quoted_excerpt(text),
                     column.type().with_nullable(true).to_string());
}

}  // namespace weir
