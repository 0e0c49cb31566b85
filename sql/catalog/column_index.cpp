#include "sql/catalog/column_index.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace weir::catalog {
namespace {

const std::string& name_of_column(const syntax::Column& column) { return column.name.text; }

Error unknown_column(const Table& table, const syntax::Identifier& name) {
  std::vector<std::string> others;
  std::ranges::transform(table.columns, std::back_inserter(others), name_of_column);
  return input_error("unknown column `{}`", name.text).at(name.span).hint(did_you_mean(name.text, others));
}

}  // namespace

NameIndex index_by_name(std::span<const syntax::Column> columns) { return {columns, name_of_column}; }

size_t column_index(const Table& table, const syntax::Identifier& name) {
  const auto found = std::ranges::find(table.columns, name.text, name_of_column);
  if (found == table.columns.end()) throw unknown_column(table, name);
  return found - table.columns.begin();
}

std::vector<size_t> column_indexes(const Table& table, std::span<const syntax::Identifier> names) {
  if (names.empty()) return {};
  const NameIndex columns = index_by_name(table.columns);
  std::vector<size_t> indexes;
  for (const syntax::Identifier& name : names) {
    const std::optional<size_t> index = columns.find(name.text);
    if (!index) throw unknown_column(table, name);
    indexes.push_back(*index);
  }
  return indexes;
}

void remove_columns(Table& table, const NameIndex& names) {
  std::erase_if(table.columns,
                [&](const syntax::Column& column) { return names.find(column.name.text).has_value(); });
}

}  // namespace weir::catalog
