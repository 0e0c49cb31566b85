#pragma once

#include <string>

#include "sql/catalog/catalog.hpp"

namespace weir::catalog {

/// The CREATE statement of a table or a view, as Flink writes it.
std::string sql_of(const Relation& relation, Lifetime lifetime);

/// Where a column's values come from: `AS ...` or `METADATA ...`. Empty for a physical column.
std::string sql_of_origin(const syntax::Column& column);

}  // namespace weir::catalog
