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

std::string enclosed_names(std::span<const syntax::Identifier> names) {
  return "(" + joined(names, ", ", [](const auto& name) { return quote_identifier(name.text); }) + ")";
}

/// In parentheses, with an indented line for each item.
template <class Items, class Spell>
std::string block(const Items& items, Spell spell) {
  return "(\n" + joined(items, ",\n", [&](const auto& item) { return "  " + spell(item); }) + "\n)\n";
}

std::string sql_of_column(const Column& column) {
  std::string text = quote_identifier(column.name.text);
  if (column.kind != Column::Kind::computed) text += " " + column.type.to_string(Type::Spelling::full);
  if (column.kind != Column::Kind::physical) text += " " + sql_of_origin(column);
  if (column.comment) text += " COMMENT " + quote_literal(*column.comment);
  return text;
}

std::string sql_of_elements(const Table& table) {
  std::vector<std::string> elements(table.columns.size());
  std::ranges::transform(table.columns, elements.begin(), sql_of_column);
  if (table.watermark) {
    elements.push_back(fmt::format("WATERMARK FOR {} AS {}", quote_identifier(table.watermark->column.text),
                                   parser::canonical_text(*table.watermark->expression)));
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

std::string sql_of_body(const Table& table) {
  std::string text = sql_of_elements(table) + comment_line(table.comment);
  if (table.distribution) text += distribution_line(*table.distribution);
  if (!table.partition_keys.empty()) text += "PARTITIONED BY " + enclosed_names(table.partition_keys) + "\n";
  if (table.options.empty()) return text;
  std::vector<syntax::Option> options = table.options;
  std::ranges::sort(options, {}, &syntax::Option::key);
  return text + "WITH " + block(options, [](const syntax::Option& option) {
           return quote_literal(option.key) + " = " + quote_literal(shown_value(option.key, option.value));
         });
}

std::string sql_of_body(const View& view) {
  return block(view.columns, [](const Field& column) { return quote_identifier(column.name); }) +
         comment_line(view.comment) + fmt::format("AS {}\n", mask_secrets(view.query->span.text()));
}

}  // namespace

std::string sql_of(const Relation& relation, Lifetime lifetime) {
  const Path& path = relation.path;
  return fmt::format(
      "CREATE {}{} {}.{}.{} {}", lifetime == Lifetime::temporary ? "TEMPORARY " : "",
      relation.view() != nullptr ? "VIEW" : "TABLE", quote_identifier(path.database.catalog),
      quote_identifier(path.database.name), quote_identifier(path.name),
      std::visit([](const auto& definition) { return sql_of_body(definition); }, relation.definition));
}

std::string sql_of_origin(const Column& column) {
  if (column.kind == Column::Kind::physical) return {};
  if (column.kind == Column::Kind::computed) return "AS " + parser::canonical_text(*column.expression);
  return "METADATA" + (column.metadata_key ? " FROM " + quote_literal(*column.metadata_key) : "") +
         (column.is_virtual ? " VIRTUAL" : "");
}

}  // namespace weir::catalog
