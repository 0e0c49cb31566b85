#include "sources/hbase/row_decoder.hpp"

#include "clients/hbase/values.hpp"
#include "clients/value_text.hpp"
#include "core/errors.hpp"
#include "core/utf8.hpp"

namespace weir::hbase {
namespace {

Error unreadable(std::string_view key, const Field& column, std::optional<std::string_view> bytes) {
  Error error = misfit(column, bytes).within("HBase's row " + quoted_excerpt(key));
  if (!bytes) return error;
  return std::move(error).hint(column.type.is_text()
                                   ? "that is not UTF-8 text: declare the column as BYTES"
                                   : "declare what was stored as text, as by HBase's shell, as STRING");
}

}  // namespace

Batch RowDecoder::decode(std::span<const std::string_view> rows) const {
  const auto size = static_cast<RowIndex>(rows.size());
  std::vector<ColumnBuilder> builders;
  for (const Field& column : table_->columns()) builders.emplace_back(column.type, size);

  std::vector<const Table::Qualifier*> qualifiers;
  for (const Table::Qualifier& qualifier : table_->qualifiers()) {
    if (use_.field(qualifier.column).field(qualifier.field).used) {
      qualifiers.push_back(&qualifier);
    } else {
      builders[qualifier.column].child(qualifier.field).set_all_null();
    }
  }
  ColumnBuilder& keys = builders[table_->key()];
  const bool reads_key = use_.field(table_->key()).used;
  if (!reads_key) keys.set_all_null();

  for (RowIndex row = 0; row < size; ++row) {
    const std::string_view key = key_of(rows[row]);
    if (reads_key && !read(keys, row, key)) throw unreadable(key, table_->key_column(), key);
    CellFinder cells{rows[row]};
    for (const Table::Qualifier* qualifier : qualifiers) {
      const std::optional<std::string_view> bytes = cells.value_of(*qualifier);
      if (!read_cell(builders[qualifier->column].child(qualifier->field), row, bytes))
        throw unreadable(key, {qualifier->family + '.' + qualifier->name, qualifier->type}, bytes);
    }
  }

  std::vector<Column> columns;
  columns.reserve(builders.size());
  for (ColumnBuilder& builder : builders) columns.push_back(std::move(builder).finish());
  return Batch{std::move(columns), Selection::all(size)};
}

bool RowDecoder::read(ColumnBuilder& column, RowIndex row, std::string_view bytes) const {
  if (column.type().is_text() && !utf8::is_valid(bytes)) return false;
  const Reading reading = read_value(column, row, bytes);
  if (reading != Reading::too_many_digits || !overflow_is_null_ || !column.type().nullable())
    return reading == Reading::done;
  column.set_null(row);
  return true;
}

bool RowDecoder::read_cell(ColumnBuilder& column, RowIndex row, std::optional<std::string_view> bytes) const {
  if (!column.type().nullable()) return bytes && read(column, row, *bytes);
  if (bytes && *bytes != table_->null_bytes(column.type())) return read(column, row, *bytes);
  column.set_null(row);
  return true;
}

}  // namespace weir::hbase
