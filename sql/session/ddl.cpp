#include "sql/session/ddl.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/wording.hpp"
#include "sql/catalog/tables.hpp"

namespace weir::session {
namespace {

using catalog::Catalog;
using catalog::DatabasePath;
using catalog::Lifetime;
using catalog::Path;
using catalog::Relation;
using catalog::RelationPtr;
using syntax::IfExists;
using syntax::Name;
using syntax::ObjectKind;

std::string_view noun_of(ObjectKind kind) {
  switch (kind) {
    case ObjectKind::catalog: return "catalog";
    case ObjectKind::database: return "database";
    case ObjectKind::table: return "table";
    default: return "view";
  }
}

ObjectKind kind_of(const Relation& relation) {
  return relation.view() != nullptr ? ObjectKind::view : ObjectKind::table;
}

Lifetime lifetime_if(bool temporary) { return temporary ? Lifetime::temporary : Lifetime::permanent; }

/// "table `orders` `problem`"
Error refusal(ObjectKind kind, const Name& name, std::string_view problem) {
  return input_error("{} `{}` {}", noun_of(kind), name.to_string(), problem).at(name.span());
}

void require_kind(const Relation& relation, ObjectKind kind, const Name& name) {
  if (kind_of(relation) != kind)
    throw refusal(kind_of(relation), name, fmt::format("is not a {}", noun_of(kind)));
}

RelationPtr resolve(const Catalog& catalog, const Name& name, ObjectKind kind) {
  RelationPtr relation = catalog.resolve(name);
  require_kind(*relation, kind, name);
  return relation;
}

bool exists(const Catalog& catalog, const Name& name) {
  return catalog.find(Path::of(name, catalog.current())) != nullptr;
}

/// For CREATE TABLE and CREATE VIEW. Whether the definition makes sense has been checked.
void add_relation(Catalog& catalog, Relation relation, const Name& name, Lifetime lifetime,
                  IfExists if_exists) {
  // As in Flink, a temporary object needs no database to live in.
  if (lifetime == Lifetime::permanent && name.parts.size() > 1) {
    catalog.resolve_database({{name.parts.begin(), name.parts.end() - 1}});
  }
  if (const RelationPtr old = catalog.find(relation.path, lifetime)) {
    if (if_exists == IfExists::keep) return;
    if (if_exists == IfExists::fail) throw refusal(kind_of(*old), name, "already exists");
    require_kind(*old, kind_of(relation), name);
  }
  catalog.add(std::move(relation), lifetime);
}

catalog::Table define_table(const State& state, const syntax::CreateTable& statement) {
  if (statement.query) {
    return catalog::derived(plan::schema_of(binder::query_columns(*statement.query, state.environment())),
                            statement);
  }
  if (!statement.like) return catalog::checked(statement.definition);
  const RelationPtr base = resolve(state.catalog, statement.like->table, ObjectKind::table);
  return catalog::inherited(*base->table(), statement.like->rules, statement.definition);
}

catalog::View define_view(const State& state, const syntax::QueryPtr& query,
                          std::span<const syntax::Identifier> names) {
  const std::vector<std::string> own_names = names_of(binder::query_columns(*query, state.environment()));
  catalog::View view{query, state.catalog.current(), own_names, own_names};
  if (names.empty()) return view;
  catalog::require_distinct(names, "this view's columns");
  if (names.size() != view.columns.size()) {
    throw input_error("the view names {}, but its query gives {}", counted(names.size(), "column"),
                      view.columns.size())
        .at(names.front().span.through(names.back().span));
  }
  for (size_t i = 0; i < names.size(); ++i) view.columns[i] = names[i].text;
  return view;
}

void drop_catalog(Catalog& catalog, const syntax::Drop& statement) {
  if (statement.if_exists && !catalog.has_catalog(statement.name.last())) return;
  const std::string name = catalog.resolve_catalog(statement.name);
  if (name == catalog.current().catalog) throw refusal(statement.kind, statement.name, "is in use");
  catalog.remove_catalog(name);
}

bool holds_permanent_objects(const Catalog& catalog, const DatabasePath& database) {
  const auto is_relation_in_it = [&](const RelationPtr& relation) {
    return relation->path.database == database;
  };
  const auto is_function_in_it = [&](const Catalog::Function& function) {
    return function.path.database == database && function.lifetime == Lifetime::permanent;
  };
  return std::ranges::any_of(catalog.permanent_relations(), is_relation_in_it) ||
         std::ranges::any_of(catalog.functions(), is_function_in_it);
}

void drop_database(Catalog& catalog, const syntax::Drop& statement) {
  if (statement.if_exists && catalog.find(DatabasePath::of(statement.name, catalog.current())) == nullptr)
    return;
  const DatabasePath path = catalog.resolve_database(statement.name);
  if (path == catalog.current())
    throw refusal(statement.kind, statement.name, "is in use").hint("USE another first");
  if (!statement.cascade && holds_permanent_objects(catalog, path)) {
    throw refusal(statement.kind, statement.name, "is not empty")
        .hint("add CASCADE to drop its tables, views and functions too");
  }
  catalog.remove(path);
}

void drop_relation(Catalog& catalog, const syntax::Drop& statement) {
  const Path path = Path::of(statement.name, catalog.current());
  const Lifetime lifetime = lifetime_if(statement.temporary);
  if (!statement.temporary && catalog.lifetime_of(path) == Lifetime::temporary) {
    throw refusal(kind_of(*catalog.find(path)), statement.name, "is temporary").hint("use DROP TEMPORARY");
  }
  const RelationPtr relation = catalog.find(path, lifetime);
  if (statement.if_exists && (!relation || kind_of(*relation) != statement.kind)) return;
  resolve(catalog, statement.name, statement.kind);
  if (!relation) throw refusal(statement.kind, statement.name, "is not temporary");
  catalog.remove(path, lifetime);
}

}  // namespace

void change_catalog(State& state, const syntax::CreateContainer& statement) {
  Catalog& catalog = state.catalog;
  const Name& name = statement.name;
  const bool is_catalog = statement.kind == ObjectKind::catalog;
  if (is_catalog && name.parts.size() > 1)
    throw refusal(statement.kind, name, "must have a name of one part");
  const DatabasePath path = is_catalog ? DatabasePath{name.last(), catalog::default_database_of(statement)}
                                       : DatabasePath::of(name, catalog.current());
  if (is_catalog ? catalog.has_catalog(path.catalog) : catalog.find(path) != nullptr) {
    if (statement.if_exists == IfExists::fail) throw refusal(statement.kind, name, "already exists");
  } else if (is_catalog) {
    catalog.add_catalog(path);
  } else {
    if (name.parts.size() > 1) catalog.resolve_catalog({{name.parts.front()}});
    catalog.add(path, {statement.comment, statement.options});
  }
}

void change_catalog(State& state, const syntax::CreateTable& statement) {
  if (statement.must_exist) resolve(state.catalog, statement.name, ObjectKind::table);
  const Path path = Path::of(statement.name, state.catalog.current());
  if (statement.query && !statement.temporary && state.catalog.lifetime_of(path) == Lifetime::temporary) {
    throw refusal(ObjectKind::table, statement.name,
                  "would be hidden by a temporary one, which would get its rows");
  }
  Relation table{path, define_table(state, statement)};
  binder::relation_columns(table, state.environment());
  add_relation(state.catalog, std::move(table), statement.name, lifetime_if(statement.temporary),
               statement.if_exists);
}

void change_catalog(State& state, const syntax::CreateView& statement) {
  catalog::View view = define_view(state, statement.query, statement.columns);
  view.comment = statement.comment;
  add_relation(state.catalog, {Path::of(statement.name, state.catalog.current()), std::move(view)},
               statement.name, lifetime_if(statement.temporary), statement.if_exists);
}

void change_catalog(State& state, const syntax::Drop& statement) {
  switch (statement.kind) {
    case ObjectKind::catalog: drop_catalog(state.catalog, statement); break;
    case ObjectKind::database: drop_database(state.catalog, statement); break;
    default: drop_relation(state.catalog, statement);
  }
}

void change_catalog(State& state, const syntax::AlterTable& statement) {
  if (statement.if_exists && !exists(state.catalog, statement.name)) return;
  const RelationPtr old = resolve(state.catalog, statement.name, ObjectKind::table);
  Relation table{old->path, catalog::altered(*old->table(), statement.change)};
  try {
    binder::relation_columns(table, state.environment());
  } catch (Error& error) {
    throw std::move(error).also(statement.name.span(), "after this change");
  }
  state.catalog.add(std::move(table), state.catalog.lifetime_of(old->path));
}

void change_catalog(State& state, const syntax::AlterView& statement) {
  const RelationPtr old = resolve(state.catalog, statement.name, ObjectKind::view);
  catalog::View view = define_view(state, statement.query, {});
  view.comment = old->view()->comment;
  state.catalog.add({old->path, std::move(view)}, state.catalog.lifetime_of(old->path));
}

void change_catalog(State& state, const syntax::AlterDatabase& statement) {
  const DatabasePath path = state.catalog.resolve_database(statement.name);
  Catalog::Database database = *state.catalog.find(path);
  catalog::set_options(database.options, statement.options);
  state.catalog.add(path, std::move(database));
}

void change_catalog(State& state, const syntax::Rename& statement) {
  Catalog& catalog = state.catalog;
  if (statement.if_exists && !exists(catalog, statement.from)) return;
  const RelationPtr old = resolve(catalog, statement.from, statement.kind);
  const Lifetime lifetime = catalog.lifetime_of(old->path);
  // As in Flink, it stays in its database, whichever the new name mentions.
  add_relation(catalog, {{old->path.database, statement.to.last()}, old->definition}, statement.to, lifetime,
               IfExists::fail);
  catalog.remove(old->path, lifetime);
}

void change_catalog(State& state, const syntax::Use& statement) {
  if (statement.kind == ObjectKind::catalog) {
    state.catalog.use_catalog(state.catalog.resolve_catalog(statement.name));
  } else {
    state.catalog.use(state.catalog.resolve_database(statement.name));
  }
}

}  // namespace weir::session
