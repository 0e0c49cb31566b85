#include "sql/binder/context.hpp"
#include "sql/binder/elements.hpp"
#include "sql/binder/joins.hpp"
#include "sql/binder/match_recognize.hpp"
#include "sql/binder/tables.hpp"
#include "sql/binder/windows.hpp"
#include "sql/planner/nodes/values.hpp"

namespace weir::binder {
namespace {

Relation bind_item(const syntax::NamedTable& table, const syntax::TableReference&, const Context& context) {
  if (table.as_of != nullptr)
    throw unsupported("FOR SYSTEM_TIME AS OF outside the right side of a join", table.as_of->span);
  return bind_named_table(table, context);
}

Relation bind_item(const syntax::DerivedTable& table, const syntax::TableReference& item,
                   const Context& context) {
  if (table.as_of != nullptr)
    throw unsupported("FOR SYSTEM_TIME AS OF outside the right side of a join", table.as_of->span);
  return bind_query(*table.query, context.inside(item.span));
}

Relation bind_lone_elements(const syntax::TableReference& item, const Context& context) {
  return bind_elements({plan::single_row(context.settings().batch_mode), {}}, item, false, context);
}

Relation bind_item(const syntax::TableFunction& function, const syntax::TableReference& item,
                   const Context& context) {
  return elements_words(item, context) ? bind_lone_elements(item, context)
                                       : bind_window_table(function, item.span, context);
}

Relation bind_item(const syntax::Unnest&, const syntax::TableReference& item, const Context& context) {
  return bind_lone_elements(item, context);
}

Relation bind_item(const syntax::Join& join, const syntax::TableReference& item, const Context& context) {
  return bind_join(join, context.inside(item.span));
}

Relation bind_item(const syntax::MatchRecognize& match, const syntax::TableReference& item,
                   const Context& context) {
  return bind_match_recognize(match, item.span, context);
}

}  // namespace

Relation aliased(Relation relation, const syntax::TableReference& table) {
  if (!table.alias) return relation;
  // The alias of an UNNEST of plain values names their column too.
  const bool names_column = std::holds_alternative<syntax::Unnest>(table.node) &&
                            table.column_aliases.empty() && relation.scope.entries().size() == 1;
  return renamed(relation, *table.alias, names_column ? std::vector{*table.alias} : table.column_aliases);
}

Relation bind_table(const syntax::TableReference& table, const Context& context) {
  return aliased(std::visit([&](const auto& item) { return bind_item(item, table, context); }, table.node),
                 table);
}

}  // namespace weir::binder
