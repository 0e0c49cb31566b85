#pragma once

#include <span>
#include <vector>

#include "core/name_index.hpp"
#include "sql/catalog/relation.hpp"

namespace weir::catalog {

NameIndex index_by_name(std::span<const syntax::Column> columns);

/// Both throw if there is no such column.
size_t column_index(const Table& table, const syntax::Identifier& name);
std::vector<size_t> column_indexes(const Table& table, std::span<const syntax::Identifier> names);

void remove_columns(Table& table, const NameIndex& names);

}  // namespace weir::catalog
