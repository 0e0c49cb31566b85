#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sql/catalog/relation.hpp"

namespace weir::catalog {

/// Temporary objects live beside permanent ones, and hide those of the same path.
enum class Lifetime : uint8_t { permanent, temporary };

Error unknown_table(const syntax::Name& name);
/// `catalog.database.name`
std::string full_name(const Path& path);

/// A session's catalogs, databases, tables, views and names of functions, all in memory. It is cheap to copy.
class Catalog {
public:
  struct Database {
    std::optional<std::string> comment;
    std::vector<syntax::Option> options;
  };

  /// A name that CREATE FUNCTION has given to code, which the session may lack.
  struct Function {
    Path path;
    std::string class_name;
    Lifetime lifetime = Lifetime::permanent;
  };

  /// Holds `default_catalog`.`default_database`, which is current.
  Catalog();

  const DatabasePath& current() const { return current_; }

  /// The table or view that `name` means in a query written in `context`. Throws if there is none.
  RelationPtr resolve(const syntax::Name& name, const DatabasePath& context) const;
  RelationPtr resolve(const syntax::Name& name) const { return resolve(name, current_); }

  /// The database that `name` means. Throws if there is none.
  DatabasePath resolve_database(const syntax::Name& name) const;
  /// Throws if there is no such catalog.
  std::string resolve_catalog(const syntax::Name& name) const;

  /// Null if there is none.
  RelationPtr find(const Path& path) const;
  RelationPtr find(const Path& path, Lifetime lifetime) const;
  const Database* find(const DatabasePath& path) const;
  /// `full_name` is `catalog.database.function`, in any letter case.
  const Function* find_function(std::string_view full_name, Lifetime lifetime) const;
  /// Of what `find(path)` gives.
  Lifetime lifetime_of(const Path& path) const {
    return find(path, Lifetime::temporary) ? Lifetime::temporary : Lifetime::permanent;
  }
  bool has_catalog(const std::string& name) const { return default_databases_.contains(name); }

  DatabasePath default_database(const std::string& catalog) const {
    return {catalog, default_databases_.at(catalog)};
  }

  /// Of every database and lifetime, hidden or not.
  const std::map<std::pair<Path, Lifetime>, RelationPtr>& all_relations() const { return relations_; }

  /// These lists are sorted by name.
  std::vector<std::string> catalogs() const;
  std::vector<std::string> databases(const std::string& catalog) const;
  /// Without those that are hidden.
  std::vector<RelationPtr> relations(const DatabasePath& database) const;
  /// Of every database, hidden or not.
  std::vector<RelationPtr> permanent_relations() const;
  /// Of every database and lifetime.
  std::vector<Function> functions() const;

  /// Keeps only the temporary objects and the choice of the current database, and takes the rest from
  /// `other`.
  void replace_permanent(Catalog other);

  /// Adding replaces what was there.
  void add_catalog(const DatabasePath& default_database);
  void add(const DatabasePath& path, Database database);
  void add(Relation relation, Lifetime lifetime);
  void add_function(const Function& function);

  /// Removing a catalog or a database removes the permanent objects in it.
  void remove_catalog(const std::string& name);
  void remove(const DatabasePath& path);
  void remove(const Path& path, Lifetime lifetime);
  void remove_function(const Path& path, Lifetime lifetime);

  void use(DatabasePath database) { current_ = std::move(database); }
  void use_catalog(const std::string& name) { current_ = default_database(name); }

private:
  DatabasePath current_;
  /// By catalog.
  std::map<std::string, std::string> default_databases_;
  std::map<DatabasePath, Database> databases_;
  std::map<std::pair<Path, Lifetime>, RelationPtr> relations_;
  /// By their full names, in lower case.
  std::map<std::pair<std::string, Lifetime>, Function> functions_;
};

}  // namespace weir::catalog
