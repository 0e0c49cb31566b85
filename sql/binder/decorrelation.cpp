#include "sql/binder/decorrelation.hpp"

#include <algorithm>

#include "expressions/aggregates/resolve.hpp"
#include "sql/binder/conditions.hpp"
#include "sql/binder/correlation.hpp"
#include "sql/binder/placeholder.hpp"
#include "sql/planner/nodes/rank.hpp"
#include "sql/planner/nodes/set_operation.hpp"
#include "sql/planner/nodes/sort.hpp"
#include "sql/planner/nodes/union.hpp"
#include "sql/planner/nodes/unnest.hpp"

namespace weir::binder {
namespace {

using plan::column_range;
using plan::ColumnMap;
using plan::Conditions;
using plan::PlanPtr;

bool has_parameter(const ExprPtr& expr) { return !find_placeholders<Parameter>({&expr, 1}).empty(); }

std::vector<ExprPtr> with_parameters(std::vector<ExprPtr> exprs, std::span<const ExprPtr> values) {
  for (ExprPtr& expr : exprs) {
    expr = rewrite(expr, [&](const ExprPtr& part) {
      const auto* parameter = payload_of<Parameter>(*part);
      return parameter != nullptr ? values[parameter->index] : nullptr;
    });
  }
  return exprs;
}

std::vector<ExprPtr> refs_of(const plan::Node& rows, std::span<const int> columns) {
  std::vector<ExprPtr> refs;
  for (const int column : columns) refs.push_back(rows.ref(column));
  return refs;
}

template <class T>
std::vector<T> concatenated(std::vector<T> first, const std::vector<T>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Moves the conditions that hold a parameter from `conditions` to `correlated`.
void pull_up(Conditions& conditions, Conditions& correlated) {
  std::ranges::copy_if(conditions, std::back_inserter(correlated), has_parameter);
  std::erase_if(conditions, has_parameter);
}

/// `outputs` of `rows`, then the columns that its conditions read.
Correlated project(const Correlated& rows, std::vector<ExprPtr> outputs) {
  plan::ColumnUse tested = plan::ColumnUse::none(rows.plan->width());
  tested.add(rows.conditions);
  std::vector<int> positions(rows.plan->width(), ColumnMap::gone);
  for (const int column : tested.columns()) {
    positions[column] = static_cast<int>(outputs.size());
    outputs.push_back(rows.plan->ref(column));
  }
  return {plan::project(rows.plan, std::move(outputs)), ColumnMap{std::move(positions)}(rows.conditions)};
}

/// A parameter, and a value of the subquery's own that a condition says it equals.
std::optional<std::pair<int, ExprPtr>> as_carrier(const Expr& condition) {
  auto equality = plan::as_null_safe_equality(condition);
  if (!equality) equality = plan::as_comparison(condition);
  if (!equality || equality->kind != plan::Comparison::Kind::equal) return std::nullopt;
  if (has_parameter(equality->right)) std::swap(equality->left, equality->right);
  const auto* parameter = payload_of<Parameter>(*equality->left);
  const bool fits = equality->left->type().not_null() == equality->right->type().not_null();
  if (parameter == nullptr || !fits || !equality->right->deterministic()) return std::nullopt;
  return std::pair{parameter->index, equality->right};
}

}  // namespace

Decorrelator::Decorrelator(PlanPtr outer, std::vector<ExprPtr> arguments, Context context, Span span)
    : outer_{std::move(outer)},
      arguments_{std::move(arguments)},
      context_{context},
      origin_{"subquery", std::move(span)} {
  if (arguments_.empty()) return;
  // A view sees no outer query, so there is no need to look through its steps.
  for (const auto& [path, relation] : context_.statement->relations)
    done_.emplace(relation.plan, Correlated{relation.plan, {}});
}

Correlated Decorrelator::decorrelate(const PlanPtr& node) const {
  if (arguments_.empty()) return {node, {}};
  if (const auto known = done_.find(node); known != done_.end()) return known->second;
  const bool is_correlated = std::ranges::any_of(node->describe().exprs(), has_parameter) ||
                             std::ranges::any_of(node->inputs(), [&](const PlanPtr& input) {
                               return decorrelate(input).plan != input;
                             });
  return done_.emplace(node, is_correlated ? decorrelate_step(node) : Correlated{node, {}}).first->second;
}

Correlated Decorrelator::decorrelate_step(const PlanPtr& node) const {
  if (const auto* calc = node->as<plan::Calc>()) return decorrelate_calc(*calc);
  if (const auto* join = node->as<plan::Join>()) return decorrelate_join(*join);
  if (const auto* aggregate = node->as<plan::Aggregate>()) return release(decorrelate_aggregate(*aggregate));
  if (node->as<plan::Union>() != nullptr || node->as<plan::SetOperation>() != nullptr)
    return release(decorrelate_each_input(*node));

  Correlated rows = decorrelate(node->input());
  if (const auto* unnest = node->as<plan::Unnest>(); unnest != nullptr && !unnest->spec().condition) {
    rows.plan = std::make_shared<plan::Unnest>(rows.plan, unnest->spec(), node->origin());
  } else if (const auto* rank = node->as<plan::Rank>()) {
    rows = rank_apart(carry(rows), rank->spec(), node->origin());
  } else if (const auto* sort = node->as<plan::Sort>()) {
    rows = rank_apart(carry(rows), {{}, sort->ordering().keys, sort->ordering().range()}, node->origin());
  } else {
    throw unsupported(node->origin().words + " over rows that depend on an outer query", origin_.span);
  }
  // These steps put the columns that they add last, after any that the conditions need.
  const int added = node->width() - node->input()->width();
  const auto columns =
      concatenated(column_range(0, node->input()->width()), column_range(rows.plan->width() - added, added));
  return project(rows, refs_of(*rows.plan, columns));
}

Correlated Decorrelator::rank_apart(const Carried& rows, plan::Rank::Spec spec,
                                    const plan::Origin& origin) const {
  spec.partition = concatenated(spec.partition, rows.carriers);
  if (spec.range.last < spec.range.first)
    return release({plan::filter(rows.plan, {plan::boolean_literal(false)}), rows.carriers});
  return release({std::make_shared<plan::Rank>(rows.plan, std::move(spec), origin), rows.carriers});
}

Correlated Decorrelator::decorrelate_calc(const plan::Calc& calc) const {
  Correlated rows = decorrelate(calc.input());
  Conditions own = calc.conditions();
  pull_up(own, rows.conditions);
  rows.plan = plan::filter(rows.plan, std::move(own));
  if (std::ranges::none_of(calc.outputs(), has_parameter)) return project(rows, calc.outputs());
  const Carried carried = carry(rows);
  return project(release(carried), with_parameters(calc.outputs(), refs_of(*carried.plan, carried.carriers)));
}

Correlated Decorrelator::decorrelate_join(const plan::Join& join) const {
  plan::Join::Spec spec = join.spec();
  Correlated left = decorrelate(join.input(0));
  const Correlated right = decorrelate(join.input(1));
  const bool matches_by_parameter =
      !right.conditions.empty() || std::ranges::any_of(spec.conditions, has_parameter);
  if (plan::pads(spec.kind, plan::Side::left) || (spec.temporal && matches_by_parameter)) {
    throw unsupported(join.origin().words + " over rows that depend on an outer query", origin_.span);
  }

  // Only an inner join can leave the choice of matches to a later step.
  std::optional<Carried> carried;
  if (spec.kind != JoinKind::inner && matches_by_parameter) left = release(carried.emplace(carry(left)));
  const int offset = left.plan->width();
  const int left_width = join.input(0)->width();
  spec.conditions = ColumnMap::identity(left_width)
                        .followed_by(ColumnMap::identity(join.input(1)->width()), offset)(spec.conditions);
  for (const ExprPtr& condition : right.conditions) spec.conditions.push_back(plan::shift(condition, offset));
  if (carried) spec.conditions = with_parameters(spec.conditions, refs_of(*carried->plan, carried->carriers));
  pull_up(spec.conditions, left.conditions);

  const PlanPtr pairs = plan::join(left.plan, right.plan, std::move(spec), join.origin());
  return project({pairs, left.conditions},
                 refs_of(*pairs, concatenated(column_range(0, left_width),
                                              column_range(offset, join.width() - left_width))));
}

Decorrelator::Carried Decorrelator::decorrelate_aggregate(const plan::Aggregate& aggregate) const {
  const plan::Grouping& grouping = aggregate.grouping();
  Carried groups = group(carry(decorrelate(aggregate.input())), grouping);
  if (!grouping.keys.empty()) return groups;

  // Without GROUP BY there is a row even for the outer rows that have no input.
  const Carried values = whole_domain();
  const PlanPtr all = join_on_carriers(JoinKind::left, values, groups);
  return {plan::project(all, concatenated(results_or_empty(*all, parameter_count(), grouping.calls),
                                          values.plan->refs())),
          groups.carriers};
}

Decorrelator::Carried Decorrelator::decorrelate_each_input(const plan::Node& node) const {
  std::vector<PlanPtr> inputs;
  for (const PlanPtr& input : node.inputs()) {
    const Carried rows = carry(decorrelate(input));
    inputs.push_back(plan::pick(rows.plan, concatenated(column_range(0, node.width()), rows.carriers)));
  }
  return {node.with_inputs(inputs), column_range(node.width(), parameter_count())};
}

Decorrelator::Carried Decorrelator::carry(Correlated rows) const {
  plan::ExtraColumns extra{rows.plan};
  std::vector<int> carriers(parameter_count(), ColumnMap::gone);
  for (ExprPtr& condition : rows.conditions) {
    const auto found = as_carrier(*condition);
    if (!found || carriers[found->first] != ColumnMap::gone) continue;
    carriers[found->first] = extra.add(found->second);
    condition =
        condition->is_call("=") ? context_.call("IS NOT NULL", {found->second}) : plan::boolean_literal(true);
  }

  PlanPtr wide = extra.plan();
  std::vector<int> missing;
  for (int i = 0; i < parameter_count(); ++i) {
    if (carriers[i] != ColumnMap::gone) continue;
    carriers[i] = wide->width() + static_cast<int>(missing.size());
    missing.push_back(i);
  }
  if (!missing.empty()) wide = plan::join(wide, domain(missing), {}, origin_);
  return {filter_joins(wide, with_parameters(rows.conditions, refs_of(*wide, carriers))),
          std::move(carriers)};
}

Correlated Decorrelator::release(const Carried& rows) const {
  Conditions conditions;
  for (int i = 0; i < parameter_count(); ++i)
    conditions.push_back(not_distinct(rows.plan->ref(rows.carriers[i]), parameter(i, arguments_[i]->type())));
  return {rows.plan, std::move(conditions)};
}

Decorrelator::Carried Decorrelator::group(const Carried& rows, plan::Grouping grouping) const {
  const int keys = grouping.key_count();
  const auto calls = static_cast<int>(grouping.calls.size());
  grouping.keys = concatenated(grouping.keys, rows.carriers);
  const PlanPtr groups = plan::aggregate(rows.plan, std::move(grouping), origin_);
  const auto own = concatenated(column_range(0, keys), column_range(keys + parameter_count(), calls));
  return {plan::pick(groups, concatenated(own, column_range(keys, parameter_count()))),
          column_range(keys + calls, parameter_count())};
}

PlanPtr Decorrelator::domain(std::span<const int> parameters) const {
  std::vector<ExprPtr> values;
  for (const int index : parameters) values.push_back(arguments_[index]);
  return plan::distinct(plan::project(outer_, std::move(values)), origin_);
}

Decorrelator::Carried Decorrelator::whole_domain() const {
  const std::vector<int> all = column_range(0, parameter_count());
  return {domain(all), all};
}

PlanPtr Decorrelator::join_on_carriers(JoinKind kind, const Carried& left, const Carried& right) const {
  Conditions same;
  for (int i = 0; i < parameter_count(); ++i) {
    same.push_back(not_distinct(left.plan->ref(left.carriers[i]),
                                plan::shift(right.plan->ref(right.carriers[i]), left.plan->width())));
  }
  return plan::join(left.plan, right.plan, {kind, std::move(same)}, origin_);
}

Decorrelator::Carried Decorrelator::single_values(Carried rows) const {
  // A second row is an error only if some outer row asks for it.
  if (parameter_count() > 0) rows.plan = join_on_carriers(JoinKind::semi, rows, whole_domain());
  AggregateCall only = resolve_aggregate({.name = "SINGLE_VALUE",
                                          .arguments = {rows.plan->ref(0)},
                                          .may_be_empty = true,
                                          .span = origin_.span},
                                         context_.expressions())
                           .call;
  only.arguments = {0};
  return group(rows, {{}, {only}});
}

ExprPtr Decorrelator::not_distinct(ExprPtr left, ExprPtr right) const {
  return context_.call(
      "NOT", {context_.call("IS DISTINCT FROM", {std::move(left), std::move(right)}, origin_.span)});
}

std::vector<ExprPtr> Decorrelator::results_or_empty(const plan::Node& rows, int first,
                                                    std::span<const AggregateCall> calls) const {
  std::vector<ExprPtr> results;
  for (const AggregateCall& call : calls) {
    const ExprPtr result = rows.ref(first++);
    const bool counts = call.type == Type::bigint().not_null();
    results.push_back(counts ? context_.call("COALESCE", {result, plan::bigint_literal(0)}) : result);
  }
  return results;
}

Conditions Decorrelator::join_conditions(const Conditions& conditions) const {
  Conditions shifted;
  for (const ExprPtr& condition : conditions) shifted.push_back(plan::shift(condition, outer_->width()));
  return with_parameters(std::move(shifted), arguments_);
}

Projection Decorrelator::join_scalar(const PlanPtr& subquery) const {
  const auto left_join = [&](const Carried& rows) {
    return plan::join(outer_, rows.plan, {JoinKind::left, join_conditions(release(rows).conditions)},
                      origin_);
  };
  // The usual subquery, a value computed from aggregates without GROUP BY, has its one row by nature.
  const auto* top = subquery->as<plan::Calc>();
  const auto* aggregate =
      top != nullptr && top->conditions().empty() ? top->input()->as<plan::Aggregate>() : nullptr;
  if (aggregate != nullptr && aggregate->grouping().keys.empty()) {
    const PlanPtr rows = left_join(group(carry(decorrelate(aggregate->input())), aggregate->grouping()));
    const ExprPtr value = plan::substitute(
        top->outputs().front(), results_or_empty(*rows, outer_->width(), aggregate->grouping().calls));
    return {rows, with_parameters({value}, arguments_)};
  }

  const Carried values = carry(decorrelate(subquery));
  const PlanPtr rows = left_join(values.plan->key_within(values.carriers) ? values : single_values(values));
  return {rows, {rows->ref(outer_->width())}};
}

}  // namespace weir::binder
