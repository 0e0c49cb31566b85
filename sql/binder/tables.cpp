#include "sql/binder/tables.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/wording.hpp"
#include "expressions/casts/cast.hpp"
#include "sql/binder/connectors.hpp"
#include "sql/binder/expressions.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/normalize.hpp"
#include "sql/planner/nodes/scan.hpp"

namespace weir::binder {
namespace {

using ColumnKind = syntax::Column::Kind;

/// The declared columns of a table, as expressions over those that its connector gives.
Scope bind_columns(const catalog::Table& table, plan::Scan::Table& scan, const Context& context) {
  Scope stored;
  int physical = 0;
  for (const syntax::Column& column : table.columns) {
    if (column.kind == ColumnKind::physical) {
      stored.add({{}, column.name.text, column_ref(physical++, column.type)});
    } else if (column.kind == ColumnKind::metadata) {
      const auto position = static_cast<int>(scan.physical.size() + scan.metadata.size());
      const Field& given = scan.metadata.emplace_back(
          context.statement->opens_connectors ? find_metadata(column, scan.source.metadata, "read")
                                              : Field{column.name.text, column.type});
      const ExprPtr value =
          column_ref(position, given.type.with_nullable(column.type.nullable()), column.name.span);
      stored.add({{}, column.name.text, cast(value, column.type, context.expressions())});
    }
  }

  ExpressionBinder binder{context, stored, {.name = "a computed column", .allows_subqueries = false}};
  Scope all;
  auto next_stored = stored.entries().begin();
  for (const syntax::Column& column : table.columns) {
    all.add(column.kind == ColumnKind::computed
                ? Scope::Entry{{}, column.name.text, binder.bind(*column.expression)}
                : *next_stored++);
  }
  return all;
}

void require_timestamp(const Expr& value, std::string_view what, const Span& span) {
  if (value.type().is_timestamp() && value.type().precision() <= 3) return;
  throw input_error("{} must be a TIMESTAMP or TIMESTAMP_LTZ with a precision of 0 to 3, not {}", what,
                    value.type().to_string())
      .at(span);
}

plan::Scan::Watermark bind_watermark(const syntax::Watermark& watermark, const Scope& columns,
                                     const Context& context) {
  const ExprPtr time = columns.find({{watermark.column}})->value;
  if (time->is_call("PROCTIME")) {
    throw input_error("`{}` is processing time, which has no watermark", watermark.column.text)
        .at(watermark.column.span);
  }
  require_timestamp(*time, fmt::format("the event time `{}`", watermark.column.text), watermark.column.span);
  if (const auto* call = watermark.expression->as<syntax::Call>();
      call != nullptr && call->name == "SOURCE_WATERMARK") {
    throw unsupported("SOURCE_WATERMARK", watermark.expression->span);
  }
  const ExprPtr value =
      ExpressionBinder{context, columns, {.name = "WATERMARK", .allows_subqueries = false}}.bind(
          *watermark.expression);
  require_timestamp(*value, "a watermark", watermark.expression->span);
  return {time, watermark.column.text, value};
}

/// Gives each update its `-U`, and each delete its whole row, where the source cannot be relied on for them.
plan::PlanPtr normalized(const plan::PlanPtr& scan, const std::vector<int>& key, const Context& context) {
  if (!scan->updates()) return scan;
  const plan::Origin& origin = scan->origin();
  if (context.settings().batch_mode) {
    throw input_error("{} is a changelog, which cannot be read in batch mode", origin.words).at(origin.span);
  }
  const bool is_upsert = !scan->changes().has(ChangeKind::update_before);
  if (!is_upsert && !context.settings().cdc_events_duplicate) return scan;
  if (key.empty()) {
    throw input_error(
        "{} needs a PRIMARY KEY, {}", origin.words,
        is_upsert ? "by which its changes apply" : "for 'table.exec.source.cdc-events-duplicate'")
        .at(origin.span);
  }
  return std::make_shared<plan::Normalize>(scan, key, origin);
}

plan::PlanPtr bind_stored_table(const catalog::Relation& relation, std::span<const syntax::Hint> hints,
                                const Span& use, const Context& context) {
  const catalog::Table& table = *relation.table();
  const ConnectedTable connected{relation, hints, use, context};
  const bool opens = context.statement->opens_connectors;
  plan::Scan::Table spec{.identity = connected.identity(),
                         .physical = connected.spec().columns,
                         .primary_key = connected.spec().primary_key};
  if (opens) spec.source = connected.source();

  const Scope columns = bind_columns(table, spec, context);
  if (table.watermark) spec.watermark = bind_watermark(*table.watermark, columns, context);
  if (spec.watermark && opens) spec.watermark->timing = connected.timing();
  if (context.settings().batch_mode) spec.watermark.reset();

  const auto scan =
      std::make_shared<plan::Scan>(std::move(spec), context.settings().batch_mode, connected.origin());
  const auto time = scan->time_column();
  std::vector<ExprPtr> outputs;
  for (const Scope::Entry& column : columns.entries()) {
    outputs.push_back(time && column.name == table.watermark->column.text ? scan->ref(*time) : column.value);
  }
  return plan::project(normalized(scan, connected.spec().primary_key, context), std::move(outputs),
                       columns.names());
}

plan::PlanPtr bind_view(const catalog::Relation& relation, const Span& use, Context context) {
  const catalog::View& view = *relation.view();
  if (view.stream != nullptr) {
    if (!context.settings().batch_mode) return view.stream;
    throw input_error("view `{}` is a stream from C++, which cannot be read in batch mode",
                      relation.path.name)
        .at(use);
  }
  std::vector<catalog::Path>& open_views = context.statement->open_views;
  if (std::ranges::count(open_views, relation.path) > 0)
    throw input_error("view `{}` reads itself", relation.path.name).at(use);
  context.database = &view.context;
  open_views.push_back(relation.path);
  const Relation query = bind_query(*view.query, context);
  open_views.pop_back();

  UniqueNames unique;
  std::unordered_map<std::string, ExprPtr> by_name;
  std::vector<std::string> present;
  for (const Scope::Entry& column : query.scope.entries())
    by_name.emplace(present.emplace_back(unique.add(column.name)), column.value);
  const std::vector<std::string>& picked = view.query_columns.empty() ? present : view.query_columns;
  const std::vector<std::string>& names = view.columns.empty() ? picked : view.columns;
  if (names.size() != picked.size()) {
    throw input_error("view `{}` names {}, but its query gives {}", relation.path.name,
                      counted(names.size(), "column"), picked.size())
        .at(use);
  }
  std::vector<ExprPtr> outputs;
  for (const std::string& name : picked) {
    const auto column = by_name.find(name);
    if (column == by_name.end())
      throw input_error("the query of view `{}` no longer has the column `{}`", relation.path.name, name)
          .at(use);
    outputs.push_back(column->second);
  }
  return plan::project(query.plan, std::move(outputs), names);
}

catalog::RelationPtr resolve(const syntax::Name& name, const Context& context) {
  try {
    return context.environment().catalog->resolve(name, *context.database);
  } catch (Error& error) {
    std::vector<std::string> common;
    for (const CommonTables* with = context.common_tables; with != nullptr; with = with->outer) {
      for (const auto& table : with->tables) common.push_back(table.first);
    }
    if (!error.hint().empty()) throw;
    throw std::move(error).hint(did_you_mean(name.last(), common));
  }
}

}  // namespace

Relation bind_relation(const catalog::Relation& relation, std::span<const syntax::Hint> hints,
                       const Span& use, const Context& context) {
  if (relation.view() != nullptr && !hints.empty()) {
    throw input_error("`{}` is a view, which takes no hints", relation.path.name).at(hints.front().name.span);
  }
  std::map<catalog::Path, Relation>& known = context.statement->relations;
  if (const auto found = known.find(relation.path); found != known.end() && hints.empty())
    return found->second;

  // A definition sees no name of the query that uses it.
  const Context alone{
      .statement = context.statement, .database = context.database, .depth = context.inside(use).depth};
  const plan::PlanPtr rows = relation.view() != nullptr ? bind_view(relation, use, alone)
                                                        : bind_stored_table(relation, hints, use, alone);
  std::vector<std::string> names;
  for (const plan::OutputColumn& column : rows->columns()) names.push_back(column.name);
  const catalog::Path& path = relation.path;
  Relation result{rows, Scope{*rows, names, {path.database.catalog, path.database.name, path.name}}};
  if (hints.empty()) known.emplace(path, result);
  return result;
}

Relation bind_named_table(const syntax::NamedTable& table, const Context& context) {
  const syntax::Name& name = table.name;
  for (const CommonTables* with = context.common_tables; with != nullptr; with = with->outer) {
    const auto found = with->tables.find(name.last());
    if (name.parts.size() > 1 || found == with->tables.end()) continue;
    const auto& [relation, correlation] = found->second;
    if (correlation != nullptr && correlation != context.correlation) {
      throw unsupported("reading a correlated WITH query in another subquery", name.span());
    }
    if (!table.hints.empty()) throw unsupported("a hint on a WITH query", table.hints.front().name.span);
    return relation;
  }
  return bind_relation(*resolve(name, context), table.hints, name.span(), context);
}

}  // namespace weir::binder
