#include "formats/text/conversion.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "core/base64.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "formats/dead_records.hpp"
#include "formats/text/padded_text.hpp"
#include "formats/text/short_integers.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

class Converter {
public:
  Converter(const CellTable& table, const ConversionRules& conversion, const DecodeInput& input)
      : table_{table}, conversion_{conversion}, spelling_{conversion.spelling}, input_{input} {}

  void fill(ColumnBuilder& out, const CellColumn& column) {
    if (column.cells().size() < out.size()) out.set_all_null();
    if (column.cells().empty()) return;
    clear_nulls(out, column);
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
      case TypeKind::timestamp_ltz: return fill_timestamps(out, column);
      case TypeKind::null: return out.set_all_null();
      default: return fill_integers(out, column);
    }
  }

private:
  template <class T>
  void fill(ColumnBuilder& out, const CellColumn& column, auto read) {
    for (const Cell& cell : column.cells()) set<T>(out, column, cell, read(cell.text()));
  }

  template <class T>
  void set(ColumnBuilder& out, const CellColumn& column, const Cell& cell, std::optional<T> value) const {
    if (!value) return set_unreadable(out, column, cell);
    out.set<T>(cell.row, *value);
  }

  static void clear_nulls(ColumnBuilder& out, const CellColumn& column) {
    if (column.cells().size() == out.size()) return;
    for (const Cell& cell : column.cells()) out.clear_null(cell.row);
  }

  [[gnu::noinline]] void fill_integers(ColumnBuilder& out, const CellColumn& column) {
    const TypeKind kind = column.type().kind();
    const uint64_t largest = kind == TypeKind::tinyint    ? INT8_MAX
                             : kind == TypeKind::smallint ? INT16_MAX
                             : kind == TypeKind::integer  ? INT32_MAX
                                                          : INT64_MAX;
    auto* values = out.values<int64_t>();
    std::array<uint64_t, 256> parsed;
    for (std::span<const Cell> rest = column.cells(); !rest.empty();) {
      const std::span<const Cell> cells = rest.first(std::min(rest.size(), parsed.size()));
      rest = rest.subspan(cells.size());
      parse_short_integers(cells, parsed.data());
      for (const uint64_t* next = parsed.data(); const Cell& cell : cells) {
        uint64_t digits = *next++;
        if (digits > largest) [[unlikely]]
          digits = padded::parse_long_digits(cell.text());
        if (digits <= largest) [[likely]] {
          values[cell.row] = static_cast<int64_t>(digits);
        } else {
          const std::optional<int64_t> value = read_integer(cell.text(), spelling_);
          set(out, column, cell, value && fits_integer(*value, kind) ? value : std::nullopt);
        }
      }
    }
  }

  [[gnu::noinline]] void fill_timestamps(ColumnBuilder& out, const CellColumn& column) {
    auto* values = out.values<Timestamp>();
    padded::SameMinute minute{column.type()};
    for (const Cell& cell : column.cells()) {
      if (minute.read(cell.text(), values[cell.row])) [[likely]]
        continue;
      const std::optional<Timestamp> time = read_timestamp(cell.text(), column.type(), spelling_);
      if (time) minute.remember(cell.text(), *time);
      set(out, column, cell, time);
    }
  }

  void fill_decimals(ColumnBuilder& out, const CellColumn& column) {
    const Type& type = column.type();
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
    auto* values = out.values<StringRef>();
    for (const Cell& cell : column.cells()) std::construct_at(values + cell.row, cell.text());
  }

  void fill_bytes(ColumnBuilder& out, const CellColumn& column) {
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
    out.set_null(cell.row);
    if (conversion_.ignore_errors || (spelling_.empty_is_null && ascii::trim(cell.text()).empty())) return;
    reject_record(
        unreadable_value(column, cell.text()).hint(spelling_hint(cell.text(), column.type(), spelling_)),
        table_.origins()[table_row_of(cell.row)], false, input_);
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
  const ConversionRules& conversion_;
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

std::vector<Column> convert(const CellTable& table, const ConversionRules& conversion,
                            const DecodeInput& input) {
  Converter converter{table, conversion, input};
  std::vector<Column> columns;
  columns.reserve(table.root().children().size());
  for (const CellColumn& cells : table.root().children()) {
    if (cells.cells().empty()) {
      columns.push_back(table.null_column(columns.size()));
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
