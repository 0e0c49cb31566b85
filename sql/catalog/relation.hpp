#pragma once

#include <compare>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sql/parser/syntax/table_definition.hpp"

namespace weir::plan {
class Node;
}

namespace weir::catalog {

struct DatabasePath {
  std::string catalog;
  std::string name;

  /// Completes `database` or `catalog.database`.
  static DatabasePath of(const syntax::Name& name, const DatabasePath& context);

  friend auto operator<=>(const DatabasePath&, const DatabasePath&) = default;
};

/// The full name of a table or a view.
struct Path {
  DatabasePath database;
  std::string name;

  /// Completes a name of one to three parts.
  static Path of(const syntax::Name& name, const DatabasePath& context);

  friend auto operator<=>(const Path&, const Path&) = default;
};

/// A definition with LIKE and ALTER applied. Its column names are distinct, its key, watermark and partition
/// keys name columns that can serve, and key columns are NOT NULL. Its options are checked only when it is
/// used, as in Flink.
using Table = syntax::TableDefinition;

struct View {
  syntax::QueryPtr query;
  /// Where the names in the query are looked up: the database that was current when it was written.
  DatabasePath context;
  /// The view's names for the query's columns, by position. Empty: the query's own.
  std::vector<std::string> columns;
  /// The query's own names for them then. If `*` has come to mean other columns, these pick the right ones.
  /// Empty: whichever it has now.
  std::vector<std::string> query_columns;
  std::optional<std::string> comment;
  /// Set, in place of all the above, for a pipeline's stream. Such a view is temporary.
  std::shared_ptr<const plan::Node> stream;
};

struct Relation {
  Path path;
  std::variant<Table, View> definition;

  /// Null for a view.
  const Table* table() const { return std::get_if<Table>(&definition); }
  /// Null for a table.
  const View* view() const { return std::get_if<View>(&definition); }
};

using RelationPtr = std::shared_ptr<const Relation>;

}  // namespace weir::catalog
