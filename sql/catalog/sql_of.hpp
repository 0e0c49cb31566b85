#pragma once

#include <string>

#include "sql/catalog/catalog.hpp"

namespace weir::catalog {

std::string sql_of(const DatabasePath& path);

/// The CREATE statement of a table or a view, as Flink writes it. Secrets are hidden.
std::string sql_of(const Relation& relation, Lifetime lifetime);

/// CREATE statements that give their objects back, secrets and all. They end with a line break.
std::string exact_sql_of(const Relation& relation);
std::string exact_sql_of(const DatabasePath& path, const Catalog::Database& database);

/// Where a column's values come from: `AS ...` or `METADATA ...`. Empty for a physical column.
std::string sql_of_origin(const syntax::Column& column);

}  // namespace weir::catalog
