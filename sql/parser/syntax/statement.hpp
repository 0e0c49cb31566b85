#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sql/parser/syntax/function_definition.hpp"
#include "sql/parser/syntax/query.hpp"
#include "sql/parser/syntax/table_definition.hpp"

namespace weir::syntax {

enum class ObjectKind : uint8_t { catalog, database, table, view };

/// What CREATE does when the name is taken.
enum class IfExists : uint8_t { fail, keep, replace };

/// CREATE DATABASE or CREATE CATALOG
struct CreateContainer {
  ObjectKind kind = ObjectKind::database;
  Name name;
  IfExists if_exists = IfExists::fail;
  std::optional<std::string> comment;
  std::vector<Option> options;
};

/// `LIKE table (EXCLUDING OPTIONS ...)`
struct LikeClause {
  enum class Strategy : uint8_t { including, excluding, overwriting };
  enum class Feature : uint8_t {
    all,
    constraints,
    distribution,
    generated,
    metadata,
    options,
    partitions,
    watermarks
  };

  struct Rule {
    Strategy strategy;
    Feature feature;
    Span span;
  };

  Name table;
  std::vector<Rule> rules;
};

struct CreateTable {
  Name name;
  bool temporary = false;
  IfExists if_exists = IfExists::fail;
  /// REPLACE TABLE, without CREATE OR.
  bool must_exist = false;
  TableDefinition definition;
  /// `CREATE TABLE t (b, a) AS ...`
  std::vector<Identifier> column_order;
  std::optional<LikeClause> like;
  /// What follows AS, or null.
  QueryPtr query;
};

struct CreateView {
  Name name;
  bool temporary = false;
  IfExists if_exists = IfExists::fail;
  std::vector<Identifier> columns;
  std::optional<std::string> comment;
  QueryPtr query;
};

struct Drop {
  ObjectKind kind = ObjectKind::table;
  Name name;
  bool temporary = false;
  bool if_exists = false;
  bool cascade = false;
};

/// The changes that ALTER makes.
namespace alter {

/// A column of ADD or MODIFY, with its FIRST or AFTER.
struct PlacedColumn {
  Column column;
  bool first = false;
  std::optional<Identifier> after;
};

struct Elements {
  std::vector<PlacedColumn> columns;
  std::optional<PrimaryKey> primary_key;
  std::optional<Watermark> watermark;
  std::optional<Distribution> distribution;
};

struct Add : Elements {};
struct Modify : Elements {};

struct DropColumns {
  std::vector<Identifier> columns;
};

struct DropPrimaryKey {
  /// Of DROP CONSTRAINT.
  std::optional<Identifier> constraint;
};

struct DropWatermark {};
struct DropDistribution {};

struct RenameColumn {
  Identifier from;
  Identifier to;
};

struct SetOptions {
  std::vector<Option> options;
};

struct ResetOptions {
  std::vector<Identifier> keys;
};

using TableChange = std::variant<Add, Modify, DropColumns, DropPrimaryKey, DropWatermark, DropDistribution,
                                 RenameColumn, SetOptions, ResetOptions>;

}  // namespace alter

struct AlterTable {
  Name name;
  bool if_exists = false;
  alter::TableChange change;
};

/// ALTER VIEW ... AS
struct AlterView {
  Name name;
  QueryPtr query;
};

struct AlterDatabase {
  Name name;
  std::vector<Option> options;
};

/// ALTER TABLE or ALTER VIEW ... RENAME TO
struct Rename {
  ObjectKind kind = ObjectKind::table;
  Name from;
  Name to;
  bool if_exists = false;
};

struct Use {
  ObjectKind kind = ObjectKind::database;
  Name name;
};

struct Set {
  /// Unset: list the settings.
  std::optional<Option> setting;
};

struct Reset {
  /// Unset: all of them.
  std::optional<Identifier> key;
};

struct Show {
  enum class Subject : uint8_t {
    catalogs,
    current_catalog,
    databases,
    current_database,
    tables,
    views,
    columns,
    functions,
    user_functions,
    modules,
    full_modules,
    jars
  };

  /// [NOT] LIKE or ILIKE
  struct Filter {
    std::string pattern;
    bool negated = false;
    bool ignore_case = false;
  };

  Subject subject = Subject::tables;
  /// What follows FROM or IN.
  std::optional<Name> container;
  std::optional<Filter> filter;
};

struct ShowCreate {
  ObjectKind kind = ObjectKind::table;
  Name name;
};

struct Describe {
  Name name;
};

/// EXECUTE STATEMENT SET BEGIN ... END, or BEGIN STATEMENT SET; ... END
struct StatementSet {
  std::vector<Insert> inserts;
};

struct Explain {
  std::variant<QueryPtr, StatementSet, CreateTable> subject;
  bool analyzes = false;
};

struct ShowJobs {};

struct StopJob {
  std::string id;
  bool with_savepoint = false;
  bool with_drain = false;
};

/// ADD JAR or REMOVE JAR
struct ChangeJars {
  bool adds = true;
  std::string path;
};

/// EXIT or QUIT
struct Exit {};

struct Statement {
  /// A lone INSERT is a set of one.
  std::variant<QueryPtr, StatementSet, Explain, CreateContainer, CreateTable, CreateView, Drop, AlterTable,
               AlterView, AlterDatabase, Rename, FunctionDefinition, Use, Set, Reset, Show, ShowCreate,
               Describe, ShowJobs, StopJob, ChangeJars, Exit>
      node;
  Span span;
};

}  // namespace weir::syntax
