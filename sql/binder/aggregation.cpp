#include "sql/binder/aggregation.hpp"

#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "expressions/aggregates/resolve.hpp"
#include "sql/binder/correlation.hpp"
#include "sql/binder/current_watermark.hpp"
#include "sql/binder/function_names.hpp"
#include "sql/binder/placeholder.hpp"
#include "sql/binder/subqueries.hpp"
#include "sql/planner/nodes/aggregate.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/expand.hpp"

namespace weir::binder {
namespace {

/// The placeholder's arguments are the call's, then its FILTER if it has one.
struct PendingAggregate {
  AggregateCall call;
  bool has_filter = false;
};

/// GROUPING, GROUPING_ID or GROUP_ID.
struct PendingGrouping {};

bool is_grouping_function(std::string_view name) {
  return name == "GROUPING" || name == "GROUPING_ID" || name == "GROUP_ID";
}

bool is_count_of_rows(const syntax::Call& call) {
  return call.name == "COUNT" && call.arguments.size() == 1 &&
         call.arguments.front()->as<syntax::Star>() != nullptr;
}

// The standard would compute such an aggregate in the outer query.
void refuse_outer_aggregate(std::span<const ExprPtr> arguments, const Span& span) {
  const bool reads_own_row =
      std::ranges::any_of(arguments, [](const ExprPtr& argument) { return !columns_used(argument).empty(); });
  if (!reads_own_row && !find_placeholders<Parameter>(arguments).empty()) {
    throw unsupported("an aggregate of nothing but an outer query's columns", span);
  }
}

/// Builds the nodes of one GROUP BY, and rewrites expressions to read their output.
class Grouper {
public:
  Grouper(const Projection& projection, GroupBy group_by, Context context)
      : group_by_{std::move(group_by)}, context_{context}, input_{projection.input} {
    for (const ExprPtr& key : group_by_.keys) keys_.add(key);
    const std::vector<ExprPtr> aggregates = find_placeholders<PendingAggregate>(projection.exprs);
    if (!group_by_.span.known() && !aggregates.empty()) group_by_.span = aggregates.front()->span();

    Projection arguments{input_, group_by_.keys};
    for (const ExprPtr& call : aggregates)
      std::ranges::copy(call->arguments(), std::back_inserter(arguments.exprs));
    expand_current_watermarks(arguments);
    expand_subqueries(arguments, context_);
    plan::ExtraColumns extra{arguments.input};
    const std::vector<int> columns = extra.add(arguments.exprs);

    const std::span<const int> key_columns = std::span{columns}.first(group_by_.keys.size());
    grouping_.keys.assign(key_columns.begin(), key_columns.end());
    plan::PlanPtr rows = group_by_.sets.size() > 1 ? expand(extra.plan()) : extra.plan();
    add_calls(aggregates, std::span{columns}.subspan(key_columns.size()));
    groups_ = plan::aggregate(
        std::move(rows), grouping_,
        {group_by_.keys.empty() ? "aggregate" : "GROUP BY", group_by_.span, {group_by_.time_to_live}});
  }

  const plan::PlanPtr& groups() const { return groups_; }

  /// For `rewrite`.
  ExprPtr replacement_for(const ExprPtr& expr) const {
    if (const auto call = call_columns_.find(expr); call != call_columns_.end())
      return output(call->second, *expr);
    if (payload_of<PendingGrouping>(*expr) != nullptr) return grouping_value(*expr);
    if (const auto key = keys_.find(*expr)) return output(*key, *expr);
    if (const auto column = plan::as_column(*expr)) throw not_grouped(*column, expr->span());
    return nullptr;
  }

private:
  /// Keys that some set leaves out are replaced by copies that are NULL there, and the set is one more key.
  plan::PlanPtr expand(const plan::PlanPtr& rows) {
    ExpandSpec spec{.sets = std::vector<std::vector<bool>>(group_by_.sets.size())};
    for (int key = 0; key < keys_.size(); ++key) {
      if (std::ranges::all_of(group_by_.sets,
                              [&](const auto& set) { return std::ranges::count(set, key) > 0; }))
        continue;
      for (size_t set = 0; set < spec.sets.size(); ++set)
        spec.sets[set].push_back(std::ranges::count(group_by_.sets[set], key) > 0);
      spec.keys.push_back(
          std::exchange(grouping_.keys[key], rows->width() + static_cast<int>(spec.keys.size())));
    }
    grouping_.keys.push_back(rows->width() + static_cast<int>(spec.keys.size()));
    return std::make_shared<plan::Expand>(rows, std::move(spec),
                                          plan::Origin{"GROUPING SETS", group_by_.span});
  }

  void add_calls(std::span<const ExprPtr> aggregates, std::span<const int> columns) {
    std::map<std::pair<std::string, std::vector<int>>, int> known;
    for (const ExprPtr& aggregate : aggregates) {
      const std::span<const int> own = columns.first(aggregate->arguments().size());
      columns = columns.subspan(own.size());
      const auto [entry, is_new] =
          known.try_emplace({aggregate->as<Expr::Call>()->name, {own.begin(), own.end()}},
                            grouping_.key_count() + static_cast<int>(grouping_.calls.size()));
      call_columns_.emplace(aggregate, entry->second);
      if (!is_new) continue;
      const PendingAggregate& pending = *payload_of<PendingAggregate>(*aggregate);
      AggregateCall& call = grouping_.calls.emplace_back(pending.call);
      call.arguments.assign(own.begin(), own.end() - (pending.has_filter ? 1 : 0));
      if (pending.has_filter) call.filter = own.back();
    }
  }

  ExprPtr output(int column, const Expr& written) const {
    return column_ref(column, groups_->column(column).type, written.span());
  }

  int64_t grouping_value(const Expr& call, size_t set) const {
    const auto& sets = group_by_.sets;
    if (call.is_call("$GROUP_ID")) return std::ranges::count(std::span{sets}.first(set), sets[set]);
    uint64_t bits = 0;
    for (const ExprPtr& argument : call.arguments()) {
      const auto key = keys_.find(*argument);
      if (!key)
        throw input_error("`{}` is not a key of GROUP BY", argument->span().text()).at(argument->span());
      bits = (bits << 1U) | (std::ranges::count(sets[set], *key) == 0 ? 1U : 0U);
    }
    return static_cast<int64_t>(bits);
  }

  ExprPtr grouping_value(const Expr& call) const {
    std::vector<ExprPtr> by_set(group_by_.sets.size());
    for (size_t set = 0; set < by_set.size(); ++set)
      by_set[set] = plan::bigint_literal(grouping_value(call, set));
    if (by_set.size() == 1) return by_set.front();
    const ExprPtr value =
        context_.call("ITEM", {context_.call("ARRAY", std::move(by_set)), groups_->ref(keys_.size())});
    return context_.call("COALESCE", {value, plan::bigint_literal(0)}, call.span());
  }

  Error not_grouped(int column, const Span& span) const {
    const bool has_ordinal = std::ranges::any_of(group_by_.keys, [](const ExprPtr& key) {
      return key->as<Expr::Literal>() != nullptr && key->type().is_integer();
    });
    const bool is_named = span.known() && !span.text().ends_with('*');
    return input_error("column `{}` is neither grouped nor aggregated",
                       is_named ? span.text() : input_->column(column).name)
        .at(span)
        .hint(has_ordinal ? "a number in GROUP BY is a constant, not a position: repeat the expression"
                          : "add it to GROUP BY, or take an aggregate of it such as MAX");
  }

  GroupBy group_by_;
  Context context_;
  plan::PlanPtr input_;
  plan::ExprList keys_;
  plan::Grouping grouping_;
  std::unordered_map<ExprPtr, int> call_columns_;
  plan::PlanPtr groups_;
};

}  // namespace

bool is_aggregate_call(const syntax::Call& call, const Context& context) {
  return names_aggregate(call.name, context) || is_grouping_function(call.name);
}

std::vector<ExprPtr> bind_aggregate_arguments(const syntax::Call& call, ExpressionBinder& binder) {
  if (!is_count_of_rows(call)) return binder.bind(call.arguments);
  if (!call.distinct) return {};
  // As one ROW, rows that hold a NULL count too.
  const syntax::Expression& star = *call.arguments.front();
  std::vector<ExprPtr> columns;
  for (const Scope::Entry& entry : binder.scope().expand(star.as<syntax::Star>()->qualifier))
    columns.push_back(entry.value);
  return {binder.context().call("ROW", std::move(columns), star.span)};
}

ExprPtr bind_aggregate_call(const syntax::Call& call, const Span& span, ExpressionBinder& binder) {
  const Clause& clause = binder.clause();
  if (!clause.allows_aggregates) {
    throw input_error("the aggregate function {} cannot be used in {}", call.name, clause.name)
        .at(span)
        .hint(clause.name == "WHERE" ? "test aggregates in HAVING" : "");
  }
  ExpressionBinder inner{binder.context(), binder.scope(), {.name = "the arguments of an aggregate"}};
  std::vector<ExprPtr> arguments = bind_aggregate_arguments(call, inner);
  if (is_grouping_function(call.name)) {
    return placeholder("$" + call.name, PendingGrouping{}, Type::bigint().not_null(), std::move(arguments),
                       span);
  }
  refuse_outer_aggregate(arguments, span);

  const bool has_filter = call.filter != nullptr;
  ResolvedAggregate resolved =
      resolve_named_aggregate({.name = call.name,
                               .arguments = std::move(arguments),
                               .distinct = call.distinct,
                               .ignore_nulls = call.ignore_nulls,
                               .may_be_empty = has_filter || clause.groups_may_be_empty,
                               .span = span},
                              binder.context());
  if (has_filter) {
    resolved.arguments.push_back(
        ExpressionBinder{binder.context(), binder.scope(), {.name = "FILTER"}}.bind_condition(*call.filter));
  }
  const AggregateCall& bound = resolved.call;
  return placeholder("$" + bound.function_text() + (has_filter ? " FILTER" : ""),
                     PendingAggregate{bound, has_filter}, bound.type, std::move(resolved.arguments), span);
}

bool has_aggregates(std::span<const ExprPtr> exprs) {
  return !find_placeholders<PendingAggregate>(exprs).empty() ||
         !find_placeholders<PendingGrouping>(exprs).empty();
}

void apply_grouping(Projection& projection, GroupBy group_by, const Context& context) {
  const Grouper grouper{projection, std::move(group_by), context};
  projection.input = grouper.groups();
  projection.rewrite([&](const ExprPtr& expr) { return grouper.replacement_for(expr); });
}

}  // namespace weir::binder
