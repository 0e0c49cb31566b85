#include "sql/binder/over_calls.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "expressions/aggregates/resolve.hpp"
#include "operators/over/framed_calls.hpp"
#include "sql/binder/aggregation.hpp"
#include "sql/binder/frames.hpp"
#include "sql/binder/function_names.hpp"
#include "sql/binder/placeholder.hpp"
#include "sql/planner/nodes/aggregate.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/over.hpp"
#include "sql/planner/nodes/sort.hpp"

namespace weir::binder {
namespace {

/// One call, whose columns are positions among the placeholder's arguments.
struct PendingOver {
  plan::Over::Spec spec;
  /// GROUPING SETS can make them nullable later.
  std::vector<bool> nullable_arguments;
};

std::vector<int> append(std::vector<ExprPtr>& all, std::span<const ExprPtr> more) {
  all.insert(all.end(), more.begin(), more.end());
  return plan::column_range(static_cast<int>(all.size() - more.size()), static_cast<int>(more.size()));
}

std::string name_of(const plan::Over::Spec& spec) {
  const auto& [call, frame] = spec.calls.front();
  std::string name = fmt::format("${} {} {:d} OVER {} {}", call.function_text(), call.arguments.size(),
                                 call.filter.has_value(), spec.partition.size(), plan::frame_text(frame));
  for (const SortColumn& key : spec.order) name += fmt::format(" {:d}{:d}", key.descending, key.nulls_first);
  return name;
}

bool is_rank(const plan::Over::Spec& spec) {
  const std::string& name = spec.calls.front().call.name;
  return name == "ROW_NUMBER" || name == "RANK" || name == "DENSE_RANK";
}

void check_positional(const syntax::Call& call, const syntax::Window& window, const Span& span) {
  if (call.filter != nullptr) throw input_error("{} takes no FILTER", call.name).at(span);
  if (window.order_by.empty()) throw input_error("{} needs an ORDER BY in its OVER", call.name).at(span);
  if (window.frame) throw input_error("{} takes no ROWS or RANGE", call.name).at(window.frame->span);
}

plan::Over::Spec over_columns(const Expr& placeholder, plan::ExtraColumns& extra) {
  const PendingOver& pending = *payload_of<PendingOver>(placeholder);
  const plan::ColumnMap map{extra.add(placeholder.arguments())};
  plan::Over::Spec spec = pending.spec;
  AggregateCall& call = spec.calls.front().call;
  for (const int argument : call.arguments) {
    if (placeholder.arguments()[argument]->type().nullable() && !pending.nullable_arguments[argument])
      call.type = call.type.with_nullable(true);
  }
  call = plan::remapped(call, map);
  spec.partition = map(spec.partition);
  spec.order = plan::remapped(spec.order, map);
  return spec;
}

/// The calls that one node computes.
struct Step {
  plan::Over::Spec spec;
  std::vector<ExprPtr> placeholders;
};

/// Each rank has a step of its own, at the end, where a filter on it can make it a Top-N.
std::vector<Step> steps_for(const plan::ExprList& placeholders, plan::ExtraColumns& extra) {
  std::vector<Step> steps;
  std::vector<Step> ranks;
  for (const ExprPtr& placeholder : placeholders.exprs()) {
    plan::Over::Spec spec = over_columns(*placeholder, extra);
    const auto shared = std::ranges::find_if(steps, [&](const Step& step) {
      return step.spec.partition == spec.partition && step.spec.order == spec.order;
    });
    if (is_rank(spec)) {
      ranks.push_back({std::move(spec), {placeholder}});
    } else if (shared == steps.end()) {
      steps.push_back({std::move(spec), {placeholder}});
    } else {
      shared->spec.calls.push_back(spec.calls.front());
      shared->placeholders.push_back(placeholder);
    }
  }
  std::ranges::move(ranks, std::back_inserter(steps));
  return steps;
}

}  // namespace

ExprPtr bind_over_call(const syntax::Call& call, const Span& span, ExpressionBinder& binder) {
  if (!binder.clause().allows_over) {
    throw input_error("{} with OVER cannot be used in {}", call.name, binder.clause().name)
        .at(span)
        .hint("compute it in a subquery, or test it in QUALIFY");
  }
  Clause clause = binder.clause();
  clause.name = "another call with OVER";
  clause.allows_over = false;
  ExpressionBinder inner{binder.context(), binder.scope(), std::move(clause)};

  const syntax::Window window = complete_window(*call.over, binder.clause().windows);
  std::vector<ExprPtr> order;
  order.reserve(window.order_by.size());
  for (const syntax::SortKey& key : window.order_by) order.push_back(inner.bind(*key.value));
  const Frame frame = bind_frame(window, order, binder.context());
  const bool holds_own_row = frame.start.value_or(0) <= 0 && frame.end.value_or(0) >= 0;
  ResolvedAggregate resolved =
      resolve_named_aggregate({.name = call.name,
                               .arguments = bind_aggregate_arguments(call, inner),
                               .distinct = call.distinct,
                               .ignore_nulls = call.ignore_nulls,
                               .may_be_empty = call.filter != nullptr || !holds_own_row,
                               .has_over = true,
                               .span = span},
                              binder.context());
  if (is_positional(resolved.call)) check_positional(call, window, span);

  std::vector<ExprPtr> arguments;
  resolved.call.arguments = append(arguments, resolved.arguments);
  if (call.filter != nullptr)
    resolved.call.filter = append(arguments, std::vector{inner.bind_condition(*call.filter)}).front();
  PendingOver pending{{append(arguments, inner.bind(window.partition_by)), {}, {{resolved.call, frame}}}};
  for (const int column : append(arguments, order)) {
    const syntax::SortKey& key = window.order_by[pending.spec.order.size()];
    pending.spec.order.push_back(sort_column(column, key));
  }
  for (const ExprPtr& argument : resolved.arguments)
    pending.nullable_arguments.push_back(argument->type().nullable());
  return placeholder(name_of(pending.spec), pending, resolved.call.type, std::move(arguments), span);
}

void expand_over_calls(Projection& projection) {
  plan::ExprList placeholders;
  for (const ExprPtr& call : find_placeholders<PendingOver>(projection.exprs)) placeholders.add(call);
  if (placeholders.size() == 0) return;

  plan::ExtraColumns extra{projection.input};
  std::vector<Step> steps = steps_for(placeholders, extra);
  plan::PlanPtr rows = extra.plan();
  std::vector<int> columns(placeholders.size());
  for (Step& step : steps) {
    int column = rows->width();
    for (const ExprPtr& call : step.placeholders) columns[*placeholders.find(*call)] = column++;
    rows = std::make_shared<plan::Over>(rows, std::move(step.spec),
                                        plan::Origin{"OVER", step.placeholders.front()->span()});
  }
  projection.input = rows;
  projection.rewrite([&](const ExprPtr& expr) -> ExprPtr {
    const std::optional<int> call = placeholders.find(*expr);
    return call ? column_ref(columns[*call], rows->column(columns[*call]).type, expr->span()) : nullptr;
  });
}

}  // namespace weir::binder
