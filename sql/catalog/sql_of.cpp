#include "sql/catalog/sql_of.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "core/secrets.hpp"
#include "core/sql_text.hpp"
#include "core/wording.hpp"
#include "sql/parser/canonical_text.hpp"

namespace weir::catalog {
namespace {

using syntax::Column;

enum class Spelling : uint8_t {
  /// As Flink shows it, and without secrets.
  shown,
  /// So that parsing gives the definition back.
  exact,
};

std::string sql_of_expression(const syntax::Expression& expression, Spelling spelling) {
  return spelling == Spelling::exact ? std::string{expression.span.text()}
                                     : parser::canonical_text(expression);
}

std::string sql_of_origin(const Column& column, Spelling spelling) {
  if (column.kind == Column::Kind::physical) return {};
  if (column.kind == Column::Kind::computed) return "AS " + sql_of_expression(*column.expression, spelling);
  return "METADATA" + (column.metadata_key ? " FROM " + quote_literal(*column.metadata_key) : "") +
         (column.is_virtual ? " VIRTUAL" : "");
}

std::string enclosed_names(std::span<const syntax::Identifier> names) {
  return "(" + joined(names, ", ", [](const auto& name) { return quote_identifier(name.text); }) + ")";
}

/// In parentheses, with an indented line for each item. Nothing if there are none.
template <class Items, class Spell>
std::string block(const Items& items, Spell spell) {
  if (items.empty()) return "\n";
  return "(\n" + joined(items, ",\n", [&](const auto& item) { return "  " + spell(item); }) + "\n)\n";
}

std::string sql_of_column(const Column& column, Spelling spelling) {
  std::string text = quote_identifier(column.name.text);
  if (column.kind != Column::Kind::computed) text += " " + column.type.to_string(Type::Spelling::full);
  if (column.kind != Column::Kind::physical) text += " " + sql_of_origin(column, spelling);
  if (column.comment) text += " COMMENT " + quote_literal(*column.comment);
  return text;
}

std::string sql_of_elements(const Table& table, Spelling spelling) {
  std::vector<std::string> elements(table.columns.size());
  std::ranges::transform(table.columns, elements.begin(),
                         [&](const Column& column) { return sql_of_column(column, spelling); });
  if (table.watermark) {
    elements.push_back(fmt::format("WATERMARK FOR {} AS {}", quote_identifier(table.watermark->column.text),
                                   sql_of_expression(*table.watermark->expression, spelling)));
  }
  if (table.primary_key) {
    elements.push_back(fmt::format("CONSTRAINT {} PRIMARY KEY {} NOT ENFORCED",
                                   quote_identifier(table.primary_key->constraint->text),
                                   enclosed_names(table.primary_key->columns)));
  }
  return block(elements, std::identity{});
}

std::string comment_line(const std::optional<std::string>& comment) {
  return comment ? "COMMENT " + quote_literal(*comment) + "\n" : "";
}

std::string distribution_line(const syntax::Distribution& distribution) {
  std::string text = "DISTRIBUTED";
  if (!distribution.columns.empty())
    text += " BY " + distribution.algorithm + enclosed_names(distribution.columns);
  if (distribution.buckets) text += fmt::format(" INTO {} BUCKETS", *distribution.buckets);
  return text + "\n";
}

std::string with_clause(std::vector<syntax::Option> options, Spelling spelling) {
  if (options.empty()) return {};
  if (spelling == Spelling::shown) {
    std::ranges::sort(options, {}, &syntax::Option::key);
    for (syntax::Option& option : options) option.value = shown_value(option.key, option.value);
  }
  return "WITH " + block(options, [](const syntax::Option& option) {
           return quote_literal(option.key) + " = " + quote_literal(option.value);
         });
}

std::string sql_of_body(const Table& table, Spelling spelling) {
  std::string text = sql_of_elements(table, spelling) + comment_line(table.comment);
  if (table.distribution) text += distribution_line(*table.distribution);
  if (!table.partition_keys.empty()) text += "PARTITIONED BY " + enclosed_names(table.partition_keys) + "\n";
  return text + with_clause(table.options, spelling);
}

std::string sql_of_body(const View& view, Spelling spelling) {
  if (view.stream != nullptr) throw Error{"the view is a stream from C++, which has no SQL"};
  const std::string query{view.query->span.text()};
  return block(view.columns, quote_identifier) + comment_line(view.comment) +
         fmt::format("AS {}\n", spelling == Spelling::exact ? query : mask_secrets(query));
}

std::string create_statement(const Relation& relation, Lifetime lifetime, Spelling spelling) {
  return fmt::format("CREATE {}{} {}.{} {}", lifetime == Lifetime::temporary ? "TEMPORARY " : "",
                     relation.view() != nullptr ? "VIEW" : "TABLE", sql_of(relation.path.database),
                     quote_identifier(relation.path.name),
                     std::visit([&](const auto& definition) { return sql_of_body(definition, spelling); },
                                relation.definition));
}

}  // namespace

std::string sql_of(const DatabasePath& path) {
  return quote_identifier(path.catalog) + "." + quote_identifier(path.name);
}

std::string sql_of(const Relation& relation, Lifetime lifetime) {
  return create_statement(relation, lifetime, Spelling::shown);
}

std::string exact_sql_of(const Relation& relation) {
  return create_statement(relation, Lifetime::permanent, Spelling::exact);
}

std::string exact_sql_of(const DatabasePath& path, const Catalog::Database& database) {
  return fmt::format("CREATE DATABASE {}\n{}{}", sql_of(path), comment_line(database.comment),
                     with_clause(database.options, Spelling::exact));
}

std::string sql_of_origin(const Column& column) { return sql_of_origin(column, Spelling::shown); }

}  // namespace weir::catalog
