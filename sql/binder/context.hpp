#pragma once

#include <map>
#include <string>
#include <vector>

#include "sql/binder/binder.hpp"
#include "sql/binder/scope.hpp"

namespace weir::binder {

class Correlation;

/// What all parts of one statement share while it is bound.
struct Statement {
  const Environment* environment = nullptr;
  /// Unset if only the columns are wanted, so that the options of tables do not count.
  bool opens_connectors = true;
  /// Each table and view is bound once, however often it is named.
  std::map<catalog::Path, Relation> relations;
  /// The views that are being bound, from the outside in.
  std::vector<catalog::Path> open_views;
  /// Numbers placeholders.
  int serial = 0;
};

/// The names that one WITH has bound so far.
struct CommonTables {
  struct Table {
    Relation relation;
    /// If it uses columns of an outer query, the subquery that it was bound in.
    const Correlation* correlation = nullptr;
  };

  std::map<std::string, Table> tables;
  const CommonTables* outer = nullptr;
};

/// Where in a statement something is bound. Copies are cheap.
struct Context {
  Statement* statement = nullptr;
  /// Where the names of tables are looked up.
  const catalog::DatabasePath* database = nullptr;
  const CommonTables* common_tables = nullptr;
  /// Inside a subquery, the way to the columns of the queries around it.
  Correlation* correlation = nullptr;
  /// How many queries, joins, views and expressions lie around this place.
  int depth = 0;
  /// Of the SELECT whose FROM this is in.
  std::span<const syntax::Hint> hints;

  const Environment& environment() const { return *statement->environment; }
  const ExprContext& expressions() const { return environment().expressions; }
  const Settings& settings() const { return expressions().settings; }

  /// A call of a built-in function or operator.
  ExprPtr call(std::string_view name, std::vector<ExprPtr> arguments, const Span& span = {}) const;
  /// The context of a query inside this one. Throws if queries nest too deeply.
  Context inside(const Span& span) const;
};

/// The result's scope names each column of its plan, in order.
Relation bind_query(const syntax::Query& query, const Context& context);
/// An item of FROM, under its alias.
Relation bind_table(const syntax::TableReference& table, const Context& context);
Relation aliased(Relation relation, const syntax::TableReference& table);

/// The error for a feature that weir lacks.
Error unsupported(std::string_view feature, const Span& span);

}  // namespace weir::binder
