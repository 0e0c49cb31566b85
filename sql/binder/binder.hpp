#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "expressions/context.hpp"
#include "sql/catalog/catalog.hpp"
#include "sql/catalog/functions.hpp"
#include "sql/planner/node.hpp"
#include "weir/connector.hpp"

/// Resolves the names and types of a syntax tree, which gives a plan.
namespace weir::binder {

/// What one statement is bound against.
struct Environment {
  const catalog::Catalog* catalog = nullptr;
  const catalog::Functions* functions = nullptr;
  ExprContext expressions;
  /// The connector that `'connector' = 'name'` asks for. Throws if there is none.
  std::function<const Connector&(const Option& connector)> find_connector;
  std::shared_ptr<const FormatRegistry> formats;
  /// As they were given, for connectors to read.
  Options given_settings;
  /// The value of a table's option as its connector is to see it, but for this process's variables.
  std::function<std::string(std::string_view connector, const Option&)> option_value;
  /// Set if the statement is planned in several processes, and the same in each.
  std::optional<std::string> run_tag;
};

struct BoundQuery {
  plan::PlanPtr plan;
  /// Under the names that the query gives them.
  plan::Columns columns;
};

BoundQuery bind_query(const syntax::Query& query, const Environment& environment);

/// The columns of a query, for a view or a table made from it. The options of the tables that it reads are
/// not looked at.
plan::Columns query_columns(const syntax::Query& query, const Environment& environment);

/// Every column of a table or a view, in order. Checks a table's computed columns and watermark, but not
/// its options.
plan::Columns relation_columns(const catalog::Relation& relation, const Environment& environment);

/// A sink, for `plan::to_topology`.
plan::PlanPtr bind_insert(const syntax::Insert& insert, const Environment& environment);

}  // namespace weir::binder
