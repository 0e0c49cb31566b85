#include "sql/session/show.hpp"

#include <algorithm>

#include "clients/jvm/jars.hpp"
#include "core/errors.hpp"
#include "core/secrets.hpp"
#include "core/wording.hpp"
#include "expressions/functions/registry.hpp"
#include "sql/binder/function_names.hpp"
#include "sql/catalog/sql_of.hpp"
#include "sql/parser/canonical_text.hpp"
#include "weir/column_builder.hpp"

namespace weir::session {
namespace {

using Subject = syntax::Show::Subject;
using Cell = Listing::Cell;

Cell text_or_null(const std::string& text) { return text.empty() ? Cell{} : Cell{text}; }

std::string type_text(const plan::OutputColumn& column) {
  std::string type = column.type.with_nullable(true).to_string();
  if (column.time == plan::TimeAttribute::none) return type;
  return type + (column.time == plan::TimeAttribute::event ? " *ROWTIME*" : " *PROCTIME*");
}

Cell key_text(const catalog::Table& table, const std::string& column) {
  if (!table.primary_key) return {};
  const std::vector<syntax::Identifier>& key = table.primary_key->columns;
  if (std::ranges::count(key, column, &syntax::Identifier::text) == 0) return {};
  return "PRI(" + joined(key, ", ", &syntax::Identifier::text) + ")";
}

/// The cells `key`, `extras`, `watermark` and `comment`.
Listing::Row declared_cells(const catalog::Table& table, const syntax::Column& column) {
  const bool has_watermark = table.watermark && table.watermark->column.text == column.name.text;
  return {key_text(table, column.name.text), text_or_null(catalog::sql_of_origin(column)),
          has_watermark ? Cell{parser::canonical_text(*table.watermark->expression)} : Cell{},
          column.comment ? Cell{*column.comment} : Cell{}};
}

catalog::DatabasePath database_of(const State& state, const syntax::Show& statement) {
  return statement.container ? state.catalog.resolve_database(*statement.container) : state.catalog.current();
}

std::vector<std::string> relation_names(const State& state, const syntax::Show& statement) {
  std::vector<std::string> names;
  for (const catalog::RelationPtr& relation : state.catalog.relations(database_of(state, statement))) {
    if (statement.subject == Subject::tables || relation->view() != nullptr)
      names.push_back(relation->path.name);
  }
  return names;
}

Listing show_all(const State& state, const syntax::Show& statement) {
  const catalog::Catalog& catalog = state.catalog;
  switch (statement.subject) {
    case Subject::catalogs: return Listing::of_names("catalog name", catalog.catalogs());
    case Subject::current_catalog:
      return Listing::of_names("current catalog name", {catalog.current().catalog});
    case Subject::databases:
      return Listing::of_names(
          "database name",
          catalog.databases(statement.container ? catalog.resolve_catalog(*statement.container)
                                                : catalog.current().catalog));
    case Subject::current_database:
      return Listing::of_names("current database name", {catalog.current().name});
    case Subject::tables: return Listing::of_names("table name", relation_names(state, statement));
    case Subject::views: return Listing::of_names("view name", relation_names(state, statement));
    case Subject::columns: return describe(state, *statement.container);
    case Subject::functions:
      return Listing::of_names("function name",
                               binder::function_names(state.environment(), database_of(state, statement)));
    case Subject::modules: return Listing::of_names("module name", {"core"});
    case Subject::jars: return Listing::of_names("jars", jvm::Jars::added(state.configuration.given()));
    case Subject::full_modules:
      return {{.columns = {{"module name", Type::string()}, {"used", Type::boolean()}}},
              {Listing::Row{std::string{"core"}, true}}};
    default:
      return Listing::of_names("function name",
                               state.functions.names(catalog, database_of(state, statement)));
  }
}

/// Folds a call of LIKE itself, so that patterns mean here what they mean in queries.
bool passes(const std::string& name, const syntax::Show::Filter& filter, const ExprContext& context) {
  const auto call = [&](std::string_view function, std::vector<ExprPtr> arguments) {
    return builtin_functions().resolve(function, std::move(arguments), context);
  };
  const auto operand = [&](const std::string& text) {
    const ExprPtr value = literal(constant_text(Type::string(), text));
    return filter.ignore_case ? call("LOWER", {value}) : value;
  };
  const ExprPtr matches = call("LIKE", {operand(name), operand(filter.pattern)});
  return std::get<Expr::Literal>(matches->node()).value.at<bool>(0) != filter.negated;
}

}  // namespace

Listing show(const State& state, const syntax::Show& statement) {
  Listing listing = show_all(state, statement);
  if (!statement.filter) return listing;
  const ExprContext context = state.environment().expressions;
  std::erase_if(listing.rows, [&](const Listing::Row& row) {
    return !passes(std::get<std::string>(row.front()), *statement.filter, context);
  });
  return listing;
}

Listing describe(const State& state, const syntax::Name& name) {
  const catalog::RelationPtr relation = state.catalog.resolve(name);
  const catalog::Table* table = relation->table();
  Listing listing;
  Schema& headings = listing.header.columns;
  for (const std::string heading : {"name", "type", "null", "key", "extras", "watermark"}) {
    headings.push_back({heading, heading == "null" ? Type::boolean() : Type::string()});
  }
  if (table != nullptr &&
      std::ranges::any_of(table->columns, [](const auto& c) { return c.comment.has_value(); })) {
    headings.push_back({"comment", Type::string()});
  }

  const plan::Columns columns = binder::relation_columns(*relation, state.environment());
  for (size_t i = 0; i < columns.size(); ++i) {
    Listing::Row& row = listing.rows.emplace_back();
    if (table != nullptr) row = declared_cells(*table, table->columns[i]);
    row.insert(row.begin(), {columns[i].name, type_text(columns[i]), columns[i].type.nullable()});
    row.resize(headings.size());
  }
  return listing;
}

Listing show_create(const State& state, const syntax::ShowCreate& statement) {
  const catalog::RelationPtr relation = state.catalog.resolve(statement.name);
  const bool is_view = relation->view() != nullptr;
  if (is_view != (statement.kind == syntax::ObjectKind::view)) {
    throw input_error("`{}` is a {}", statement.name.to_string(), is_view ? "view" : "table")
        .at(statement.name.span())
        .hint(is_view ? "use SHOW CREATE VIEW" : "use SHOW CREATE TABLE");
  }
  return Listing::of_document(catalog::sql_of(*relation, state.catalog.lifetime_of(relation->path)));
}

Listing show_settings(const State& state) {
  Listing listing{{.columns = {{"key", Type::string()}, {"value", Type::string()}}}};
  for (const Option& option : state.configuration.given())
    listing.rows.push_back({option.key, shown_value(option.key, option.value)});
  std::ranges::sort(listing.rows);
  return listing;
}

}  // namespace weir::session
