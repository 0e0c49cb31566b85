#include <algorithm>

#include "core/errors.hpp"
#include "core/wording.hpp"
#include "expressions/casts/cast.hpp"
#include "expressions/casts/coercion.hpp"
#include "sql/binder/correlation.hpp"
#include "sql/binder/select.hpp"
#include "sql/binder/state_ttl.hpp"
#include "sql/binder/subqueries.hpp"
#include "sql/planner/nodes/aggregate.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/set_operation.hpp"
#include "sql/planner/nodes/union.hpp"
#include "sql/planner/nodes/values.hpp"

namespace weir::binder {
namespace {

/// A row of VALUES, or the columns of one side of a set operation.
struct Branch {
  std::vector<ExprPtr> values;
  Span span;
};

int outer_names_used(const Context& context) {
  return context.correlation != nullptr ? context.correlation->uses() : 0;
}

/// Casts the values of each column to the type that they have in common.
std::vector<Type> unify(std::span<Branch> branches, std::string_view form, const Context& context) {
  const size_t width = branches.front().values.size();
  for (const Branch& branch : branches) {
    if (branch.values.size() == width) continue;
    throw input_error("{} has {} here, but {} before", form, counted(branch.values.size(), "column"), width)
        .at(branch.span);
  }
  std::vector<Type> types;
  for (size_t column = 0; column < width; ++column) {
    Type& type = types.emplace_back(branches.front().values[column]->type());
    for (const Branch& branch : branches.subspan(1)) {
      const Type& own = branch.values[column]->type();
      const auto common = common_type(type, own);
      if (!common) {
        throw input_error("column {} of {} is {} here, but {} before", column + 1, form, own.to_string(),
                          type.to_string())
            .at(branch.span)
            .hint("CAST one to the type of the other");
      }
      type = *common;
    }
    for (Branch& branch : branches)
      branch.values[column] = cast(branch.values[column], type, context.expressions());
  }
  return types;
}

Relation bind_body(const syntax::Values& values, const Span& span, const Context& context) {
  const Scope nothing;
  ExpressionBinder binder{context, nothing, {.name = "VALUES"}};
  const int outer_uses = outer_names_used(context);
  std::vector<Branch> branches;
  branches.reserve(values.rows.size());
  for (const syntax::Values::Row& row : values.rows) branches.push_back({binder.bind(row.values), row.span});

  plan::Columns columns;
  std::vector<std::string> names;
  for (Type& type : unify(branches, "VALUES", context)) {
    columns.push_back({names.emplace_back("EXPR$" + std::to_string(names.size())), std::move(type)});
  }
  const bool batch_mode = context.settings().batch_mode;
  const bool is_correlated = outer_names_used(context) > outer_uses;
  std::vector<plan::Values::Row> rows;
  std::vector<plan::PlanPtr> parts;
  for (Branch& branch : branches) {
    if (!is_correlated && std::ranges::none_of(branch.values, has_subquery)) {
      rows.push_back(std::move(branch.values));
      continue;
    }
    Projection row{plan::single_row(batch_mode), std::move(branch.values)};
    expand_subqueries(row, context);
    parts.push_back(plan::project(row.input, row.exprs, names));
  }
  const plan::Origin origin{"VALUES", span};
  if (!rows.empty())
    parts.push_back(std::make_shared<plan::Values>(std::move(columns), std::move(rows), batch_mode, origin));
  const plan::PlanPtr result =
      parts.size() == 1 ? parts.front() : std::make_shared<plan::Union>(parts, origin);
  return {result, Scope{*result, names}};
}

Relation bind_body(const syntax::SetOperation& operation, const Span&, const Context& context) {
  using Kind = syntax::SetOperation::Kind;
  const std::string form = operation.kind == Kind::unite       ? "UNION"
                           : operation.kind == Kind::intersect ? "INTERSECT"
                                                               : "EXCEPT";
  std::vector<plan::PlanPtr> inputs;
  std::vector<Branch> branches;
  std::vector<std::string> names;
  for (const syntax::QueryPtr& query : operation.inputs) {
    const Relation input = bind_query(*query, context.inside(query->span));
    if (inputs.empty()) names = input.scope.names();
    inputs.push_back(input.plan);
    branches.push_back({input.plan->refs(), query->span});
  }
  unify(branches, form, context);
  for (size_t i = 0; i < inputs.size(); ++i)
    inputs[i] = plan::project(inputs[i], std::move(branches[i].values), names);

  const plan::Origin origin{form + (operation.all ? " ALL" : ""), operation.operator_span};
  plan::PlanPtr result = inputs.front();
  if (operation.kind == Kind::unite) {
    result = std::make_shared<plan::Union>(std::move(inputs), origin);
    if (!operation.all) result = plan::distinct(result, origin);
  } else {
    const SetOperationSpec spec{operation.kind == Kind::intersect ? SetOperationSpec::Kind::intersect
                                                                  : SetOperationSpec::Kind::except,
                                operation.all};
    for (const plan::PlanPtr& next : std::span{inputs}.subspan(1))
      result = std::make_shared<plan::SetOperation>(result, next, spec, origin);
  }
  return {result, Scope{*result, names}};
}

Relation bind_body(const syntax::QueryPtr& query, const Span& span, const Context& context) {
  return bind_query(*query, context.inside(span));
}

/// A SELECT takes its own ORDER BY, so its body is just what it reads.
Relation bind_body(const syntax::Select& select, const Span&, const Context& context) {
  check_state_ttl_hints(select);
  Context hinted = context;
  hinted.hints = select.hints;
  if (select.from != nullptr) return bind_table(*select.from, hinted);
  return {plan::single_row(context.settings().batch_mode), {}};
}

CommonTables::Table bind_common_table(const syntax::CommonTable& table, const Context& context) {
  const int outer_uses = outer_names_used(context);
  Relation relation =
      renamed(bind_query(*table.query, context.inside(table.name.span)), table.name, table.columns);
  return {std::move(relation), outer_names_used(context) > outer_uses ? context.correlation : nullptr};
}

}  // namespace

Relation bind_query(const syntax::Query& query, const Context& context) {
  CommonTables common{.outer = context.common_tables};
  Context inner = context;
  inner.common_tables = &common;
  for (const syntax::CommonTable& table : query.with) {
    common.tables.insert_or_assign(table.name.text, bind_common_table(table, inner));
  }

  Relation body =
      std::visit([&](const auto& node) { return bind_body(node, query.span, inner); }, query.body);
  if (const auto* select = std::get_if<syntax::Select>(&query.body))
    return bind_select(*select, body, query, inner);
  if (query.order_by.empty() && !query.limit && !query.offset) return body;
  const auto star =
      std::make_shared<const syntax::Expression>(syntax::Expression{syntax::Star{}, query.span});
  return bind_select({.items = {{star}}}, body, query, inner);
}

}  // namespace weir::binder
