#include "tests/support/changelog.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "weir/column_builder.hpp"
#include "weir/print.hpp"

namespace weir::test {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const size_t end = std::min(text.find(separator), text.size());
    if (const std::string_view part = ascii::trim(text.substr(0, end)); !part.empty())
      parts.emplace_back(part);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

ChangeKind kind_of(std::string_view symbol) {
  using enum ChangeKind;
  for (const ChangeKind kind : {insert, update_before, update_after, remove}) {
    if (symbol_of(kind) == symbol) return kind;
  }
  throw input_error("not a kind of change: {}", symbol);
}

void set_value(ColumnBuilder& column, RowIndex row, const std::string& text) {
  const Type& type = column.type();
  if (text == "NULL") return column.set_null(row);
  switch (type.storage()) {
    case Storage::boolean: return column.set<bool>(row, text == "TRUE");
    case Storage::int64: return column.set<int64_t>(row, std::stoll(text));
    case Storage::float64: return column.set<double>(row, std::stod(text));
    case Storage::decimal:
      return column.set<Int128>(row, parse_decimal(text, type.precision(), type.scale()).value);
    case Storage::timestamp: return column.set<Timestamp>(row, {std::stoll(text), 0});
    case Storage::string: return column.set_text(row, text);
    default: throw input_error("no literal for {}", type.to_string());
  }
}

std::string cell_text(const Column& column, RowIndex row) {
  const bool is_time = column.type().is_timestamp() && !column.is_null(row);
  return is_time ? std::to_string(column.at<Timestamp>(row).millis) : value_text(column, row);
}

}  // namespace

Batch changelog(const std::vector<Type>& types, std::string_view text) {
  std::vector<ColumnBuilder> builders(types.begin(), types.end());
  std::vector<ChangeKind> kinds;
  std::vector<WatermarkMark> marks;
  for (const std::string& change : split(text, '|')) {
    const auto row = static_cast<RowIndex>(kinds.size());
    if (change.starts_with('@')) {
      if (!marks.empty() && marks.back().row == row) marks.pop_back();
      marks.push_back({row, std::stoll(change.substr(1))});
      continue;
    }
    const std::vector<std::string> cells = split(change, ' ');
    kinds.push_back(kind_of(cells.front()));
    for (size_t i = 0; i < builders.size(); ++i) {
      builders[i].resize(row + 1);
      set_value(builders[i], row, cells.at(i + 1));
    }
  }

  std::vector<Column> columns;
  columns.reserve(builders.size());
  for (ColumnBuilder& builder : builders) columns.push_back(std::move(builder).finish());
  const Selection rows = Selection::all(static_cast<RowIndex>(kinds.size()));
  return Batch{std::move(columns), rows, std::move(kinds)}.with_marks(std::move(marks));
}

std::string text_of(const Batch& batch) {
  std::string text;
  for (const RowIndex row : batch.rows()) {
    if (!text.empty()) text += " | ";
    text += symbol_of(batch.kind(row));
    for (const Column& column : batch.columns()) text += ' ' + cell_text(column, row);
  }
  return text;
}

std::string joined(std::string_view first, std::string_view second) {
  return fmt::format("{}{}{}", first, first.empty() || second.empty() ? "" : " | ", second);
}

void apply_changes(Table& table, std::string_view changes) {
  for (const std::string& change : split(changes, '|')) {
    const std::string row{ascii::trim(change.substr(2))};
    const int copies = table[row] += change.starts_with('-') ? -1 : 1;
    if (copies < 0) throw input_error("`{}` retracts a row that is not there", change);
    if (copies == 0) table.erase(row);
  }
}

std::string text_of(const Table& table) {
  std::string text;
  for (const auto& [row, copies] : table) text = joined(text, fmt::format("{} x{}", row, copies));
  return text;
}

Table table_of(std::string_view changes) {
  Table table;
  apply_changes(table, changes);
  return table;
}

}  // namespace weir::test
