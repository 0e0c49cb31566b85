#pragma once

#include <memory>
#include <string>
#include <variant>

#include "sql/catalog/catalog.hpp"

/// The names and contents of the files in a catalog folder. This is a stored format: `tests/sql/catalog`
/// holds files that must stay readable.
namespace weir::catalog {

struct StoredCatalog {
  DatabasePath default_database;
};

struct StoredDatabase {
  DatabasePath path;
  Catalog::Database database;
};

/// What one file holds.
using Definition = std::variant<StoredCatalog, StoredDatabase, RelationPtr, Catalog::Function>;

/// `catalog.sql`, `catalog/database.sql`, `catalog/database/table.sql` or
/// `catalog/database/name.function.sql`. So a container's file sorts before those of its contents.
std::string file_of(const Definition& definition);
/// `catalog/database`.
std::string database_folder(const DatabasePath& database);

/// With its secrets.
std::string text_of(const Definition& definition);

/// `context` completes names. Nothing is bound, so a view may be read before what it reads, or without it.
Definition read_definition(const std::shared_ptr<const Script>& file, const DatabasePath& context);

}  // namespace weir::catalog
