#pragma once

#include <string>
#include <variant>
#include <vector>

#include "sql/catalog/catalog.hpp"
#include "sql/nodes/excerpt.hpp"

namespace weir::session {

/// A catalog as plain data, with its syntax trees as SQL. Views keep the meaning that they had when
/// they were made. A pipeline's streams are left out.
struct CatalogImage {
  /// Its CREATE TABLE.
  using Table = std::string;
  struct View {
    Excerpt query;
    catalog::DatabasePath context;
    std::vector<std::string> columns;
    std::vector<std::string> query_columns;
  };
  struct Relation {
    catalog::Path path;
    catalog::Lifetime lifetime;
    std::variant<Table, View> definition;
  };

  static CatalogImage of(const catalog::Catalog& catalog);
  /// Adds it all to `catalog`.
  void restore(catalog::Catalog& catalog) const;

  std::vector<catalog::DatabasePath> default_databases;
  std::vector<catalog::DatabasePath> databases;
  std::vector<Relation> relations;
  std::vector<catalog::Catalog::Function> functions;
  catalog::DatabasePath current;
};

}  // namespace weir::session
