#include "sql/catalog/catalog.hpp"

#include "core/ascii.hpp"
#include "core/errors.hpp"

namespace weir::catalog {

Error unknown_table(const syntax::Name& name) {
  return input_error("unknown table `{}`", name.to_string()).at(name.span());
}

std::string full_name(const Path& path) {
  return fmt::format("{}.{}.{}", path.database.catalog, path.database.name, path.name);
}

Catalog::Catalog() : current_{"default_catalog", "default_database"} { add_catalog(current_); }

RelationPtr Catalog::resolve(const syntax::Name& name, const DatabasePath& context) const {
  const Path path = Path::of(name, context);
  if (RelationPtr relation = find(path)) return relation;

  std::vector<std::string> neighbours;
  std::string elsewhere;
  for (const auto& [key, relation] : relations_) {
    const Path& other = relation->path;
    if (other.database == path.database) neighbours.push_back(other.name);
    if (other.name == path.name) elsewhere = fmt::format("database `{}` has one", other.database.name);
  }
  throw unknown_table(name).hint(did_you_mean(path.name, neighbours)).hint(elsewhere);
}

DatabasePath Catalog::resolve_database(const syntax::Name& name) const {
  DatabasePath path = DatabasePath::of(name, current_);
  if (databases_.contains(path)) return path;
  throw input_error("unknown database `{}`", name.to_string())
      .at(name.span())
      .hint(did_you_mean(path.name, databases(path.catalog)));
}

std::string Catalog::resolve_catalog(const syntax::Name& name) const {
  if (name.parts.size() == 1 && has_catalog(name.last())) return name.last();
  throw input_error("unknown catalog `{}`", name.to_string())
      .at(name.span())
      .hint(did_you_mean(name.last(), catalogs()));
}

RelationPtr Catalog::find(const Path& path) const {
  RelationPtr temporary = find(path, Lifetime::temporary);
  return temporary ? temporary : find(path, Lifetime::permanent);
}

RelationPtr Catalog::find(const Path& path, Lifetime lifetime) const {
  const auto found = relations_.find({path, lifetime});
  return found == relations_.end() ? nullptr : found->second;
}

const Catalog::Database* Catalog::find(const DatabasePath& path) const {
  const auto found = databases_.find(path);
  return found == databases_.end() ? nullptr : &found->second;
}

const Catalog::Function* Catalog::find_function(std::string_view full_name, Lifetime lifetime) const {
  const auto found = functions_.find({ascii::lower(full_name), lifetime});
  return found == functions_.end() ? nullptr : &found->second;
}

std::vector<std::string> Catalog::catalogs() const {
  std::vector<std::string> names;
  names.reserve(default_databases_.size());
  for (const auto& [name, database] : default_databases_) names.push_back(name);
  return names;
}

std::vector<std::string> Catalog::databases(const std::string& catalog) const {
  std::vector<std::string> names;
  for (const auto& [path, database] : databases_) {
    if (path.catalog == catalog) names.push_back(path.name);
  }
  return names;
}

std::vector<RelationPtr> Catalog::relations(const DatabasePath& database) const {
  std::vector<RelationPtr> visible;
  for (const auto& [key, relation] : relations_) {
    if (relation->path.database == database && find(relation->path) == relation) visible.push_back(relation);
  }
  return visible;
}

std::vector<RelationPtr> Catalog::permanent_relations() const {
  std::vector<RelationPtr> permanent;
  for (const auto& [key, relation] : relations_) {
    if (key.second == Lifetime::permanent) permanent.push_back(relation);
  }
  return permanent;
}

std::vector<Catalog::Function> Catalog::functions() const {
  std::vector<Function> all;
  all.reserve(functions_.size());
  for (const auto& [key, function] : functions_) all.push_back(function);
  return all;
}

void Catalog::replace_permanent(Catalog other) {
  const auto is_permanent = [](const auto& entry) { return entry.first.second == Lifetime::permanent; };
  std::erase_if(relations_, is_permanent);
  std::erase_if(functions_, is_permanent);
  other.relations_.merge(relations_);
  other.functions_.merge(functions_);
  other.current_ = std::move(current_);
  *this = std::move(other);
}

void Catalog::add_catalog(const DatabasePath& default_database) {
  default_databases_[default_database.catalog] = default_database.name;
  add(default_database, {});
}

void Catalog::add(const DatabasePath& path, Database database) { databases_[path] = std::move(database); }

void Catalog::add(Relation relation, Lifetime lifetime) {
  const auto shared = std::make_shared<const Relation>(std::move(relation));
  relations_[{shared->path, lifetime}] = shared;
}

void Catalog::add_function(const Function& function) {
  functions_[{ascii::lower(full_name(function.path)), function.lifetime}] = function;
}

void Catalog::remove_catalog(const std::string& name) {
  for (const std::string& database : databases(name)) remove({name, database});
  default_databases_.erase(name);
}

void Catalog::remove(const DatabasePath& path) {
  std::erase_if(relations_, [&](const auto& entry) {
    const auto& [relation, lifetime] = entry.first;
    return relation.database == path && lifetime == Lifetime::permanent;
  });
  std::erase_if(functions_, [&](const auto& entry) {
    return entry.second.path.database == path && entry.second.lifetime == Lifetime::permanent;
  });
  databases_.erase(path);
}

void Catalog::remove(const Path& path, Lifetime lifetime) { relations_.erase({path, lifetime}); }

void Catalog::remove_function(const Path& path, Lifetime lifetime) {
  functions_.erase({ascii::lower(full_name(path)), lifetime});
}

}  // namespace weir::catalog
