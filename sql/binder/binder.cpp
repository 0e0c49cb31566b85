#include "sql/binder/binder.hpp"

#include "sql/binder/context.hpp"
#include "sql/binder/insert.hpp"
#include "sql/binder/tables.hpp"

namespace weir::binder {
namespace {

Context top_of(Statement& statement) { return {&statement, &statement.environment->catalog->current()}; }

BoundQuery with_unique_names(const Relation& relation) {
  plan::Columns columns = relation.plan->columns();
  UniqueNames names;
  for (size_t i = 0; i < columns.size(); ++i) columns[i].name = names.add(relation.scope.entries()[i].name);
  return {relation.plan, std::move(columns)};
}

}  // namespace

BoundQuery bind_query(const syntax::Query& query, const Environment& environment) {
  Statement statement{&environment};
  return with_unique_names(bind_query(query, top_of(statement)));
}

plan::Columns query_columns(const syntax::Query& query, const Environment& environment) {
  Statement statement{.environment = &environment, .opens_connectors = false};
  return with_unique_names(bind_query(query, top_of(statement).inside(query.span))).columns;
}

plan::Columns relation_columns(const catalog::Relation& relation, const Environment& environment) {
  Statement statement{.environment = &environment, .opens_connectors = false};
  return with_unique_names(bind_relation(relation, {}, {}, top_of(statement))).columns;
}

plan::PlanPtr bind_insert(const syntax::Insert& insert, const Environment& environment) {
  Statement statement{&environment};
  return bind_insert(insert, top_of(statement));
}

}  // namespace weir::binder
