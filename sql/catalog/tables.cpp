#include "sql/catalog/tables.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/errors.hpp"
#include "core/wording.hpp"
#include "sql/catalog/column_index.hpp"
#include "weir/options.hpp"

namespace weir::catalog {
namespace {

using syntax::Column;
using syntax::Identifier;

std::vector<Identifier> column_names(const Table& table) {
  std::vector<Identifier> names;
  names.reserve(table.columns.size());
  for (const Column& column : table.columns) names.push_back(column.name);
  return names;
}

void require_physical(const Table& table, std::span<const Identifier> names, std::string_view place) {
  require_distinct(names, place);
  auto name = names.begin();
  for (const size_t index : column_indexes(table, names)) {
    const Span& span = (name++)->span;
    const Column& column = table.columns[index];
    if (column.kind == Column::Kind::physical) continue;
    throw input_error("`{}` is a {} column, so it cannot be in {}", column.name.text,
                      column.kind == Column::Kind::computed ? "computed" : "metadata", place)
        .at(span);
  }
}

void require_distinct_metadata(const Table& table) {
  std::vector<Identifier> keys;
  for (const Column& column : table.columns) {
    if (column.kind != Column::Kind::metadata) continue;
    keys.push_back({column.metadata_key.value_or(column.name.text), column.name.span});
  }
  require_distinct(keys, "the metadata that this table reads");
}

/// `CREATE TABLE t (b, a) AS`
std::vector<Column> reordered(const Table& table, std::span<const Identifier> order) {
  require_distinct(order, "this list");
  std::vector<Column> columns;
  for (const size_t index : column_indexes(table, order)) columns.push_back(table.columns[index]);
  if (columns.size() == table.columns.size()) return columns;
  throw input_error("the query has {}, but this list names {}", counted(table.columns.size(), "column"),
                    columns.size())
      .at(order.front().span.through(order.back().span));
}

}  // namespace

void require_distinct(std::span<const Identifier> names, std::string_view place) {
  std::map<std::string_view, const Span*> seen;
  for (const Identifier& name : names) {
    const auto [first, is_new] = seen.emplace(name.text, &name.span);
    if (is_new) continue;
    throw input_error("`{}` occurs twice in {}", name.text, place)
        .at(name.span)
        .also(*first->second, "first here");
  }
}

void set_options(std::vector<syntax::Option>& options, std::span<const syntax::Option> changes) {
  std::map<std::string, size_t> positions;
  for (size_t i = 0; i < options.size(); ++i) positions.emplace(options[i].key, i);
  for (const syntax::Option& change : changes) {
    const auto [position, is_new] = positions.emplace(change.key, options.size());
    (is_new ? options.emplace_back() : options[position->second]) = change;
  }
}

std::string default_database_of(const syntax::CreateContainer& statement) {
  struct CatalogOptions {
    std::string type;
    std::string default_database = "default";

    void declare(OptionTable& table) {
      table.add("type", type).required();
      table.add("default-database", default_database);
    }
  };
  Options options;
  for (const syntax::Option& option : statement.options) {
    if (option.key == "type" && option.value != "generic_in_memory") {
      throw input_error("weir does not support {} catalogs", quoted_excerpt(option.value))
          .at(option.value_span)
          .hint(option.value == "iceberg" ? "declare each table instead: CREATE TABLE t (...) WITH "
                                            "('connector' = 'iceberg', 'catalog-type' = ..., "
                                            "'catalog-database' = ...), with the other options of the catalog"
                                          : "'generic_in_memory' is the only type");
    }
    options.set({option.key, option.value, option.key_span});
  }
  return read_options<CatalogOptions>(options).default_database;
}

Table checked(Table table) {
  require_distinct(column_names(table), "this table's columns");
  require_distinct_metadata(table);
  require_physical(table, table.partition_keys, "the partition key");
  if (table.distribution) require_physical(table, table.distribution->columns, "the bucket key");
  if (table.watermark) column_index(table, table.watermark->column);
  if (table.primary_key) {
    require_physical(table, table.primary_key->columns, "the primary key");
    std::string name = "PK";
    for (const size_t index : column_indexes(table, table.primary_key->columns)) {
      Column& key = table.columns[index];
      key.type = key.type.not_null();
      name += "_" + key.name.text;
    }
    if (!table.primary_key->constraint) table.primary_key->constraint = {name, table.primary_key->span};
  }
  set_options(table.options, std::exchange(table.options, {}));
  return table;
}

Table derived(const Schema& selected, const syntax::CreateTable& statement) {
  Table table = statement.definition;
  require_distinct(column_names(table), "this table's columns");
  // A declared column that the query has too takes that column's place; the others come first.
  std::vector<Column> from_query;
  const NameIndex own = index_by_name(table.columns);
  for (const Field& field : selected) {
    const std::optional<size_t> index = own.find(field.name);
    if (!index) {
      if (field.type.is(TypeKind::null)) {
        throw input_error("column `{}` has no type", field.name)
            .at(statement.query->span)
            .hint("CAST the NULL");
      }
      from_query.push_back({.name = {field.name, statement.query->span}, .type = field.type});
      continue;
    }
    const Column& declared = table.columns[*index];
    if (declared.kind == Column::Kind::computed || declared.is_virtual) {
      throw input_error("the query gives `{}`, but this column cannot be written", field.name)
          .at(declared.name.span);
    }
    from_query.push_back(declared);
  }
  remove_columns(table, NameIndex{selected, &Field::name});
  table.columns.insert(table.columns.end(), from_query.begin(), from_query.end());
  if (!statement.column_order.empty()) table.columns = reordered(table, statement.column_order);
  return checked(std::move(table));
}

}  // namespace weir::catalog
