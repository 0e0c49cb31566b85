#include "sql/binder/match_recognize.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "sql/binder/match_formula.hpp"
#include "sql/planner/expr_tools.hpp"
#include "sql/planner/nodes/match.hpp"

namespace weir::binder {
namespace {

using pattern::Variable;
using syntax::MatchRecognize;
using syntax::Pattern;

Variable variable_of(const Pattern& part) {
  if (part.max_repeats == 0) throw input_error("`{}` can take no row", part.variable.text).at(part.span);
  // Flink tries `?` both ways, and takes the match that ends first.
  const bool has_choice = part.max_repeats != part.min_repeats && part.max_repeats != 1;
  if (part.reluctant && part.min_repeats == 0 && part.max_repeats == 1)
    throw unsupported("the quantifier `??`", part.span);
  return {part.variable.text, part.min_repeats, part.max_repeats, has_choice && !part.reluctant};
}

void add_variables(const Pattern& part, std::vector<Variable>& variables) {
  if (part.kind == Pattern::Kind::alternation) throw unsupported("`|` in a pattern", part.span);
  if (part.kind == Pattern::Kind::sequence) {
    if (part.min_repeats != 1 || part.max_repeats != 1)
      throw unsupported("a quantifier on a group", part.span);
    for (const Pattern& inner : part.parts) add_variables(inner, variables);
    return;
  }
  if (std::ranges::count(variables, part.variable.text, &Variable::name) > 0) {
    throw input_error("`{}` comes twice in the pattern", part.variable.text)
        .at(part.span)
        .hint("give each place a variable of its own");
  }
  if (variables.size() == pattern::max_variables) {
    throw input_error("a pattern can have at most {} variables", pattern::max_variables).at(part.span);
  }
  variables.push_back(variable_of(part));
}

std::vector<Variable> bind_pattern(const Pattern& pattern) {
  std::vector<Variable> variables;
  add_variables(pattern, variables);
  // A match is complete as soon as it can be, so such a variable would never get to take its rows.
  for (auto variable = variables.rbegin(); variable != variables.rend(); ++variable) {
    if (variable->greedy) {
      throw input_error("`{}` is greedy, so a variable that takes at least one row must follow it",
                        variable->name)
          .at(pattern.span)
          .hint("add one for the first row that does not fit, or make this one reluctant with `?`");
    }
    if (variable->min_rows > 0) return variables;
  }
  throw input_error("this pattern could match no rows at all").at(pattern.span);
}

pattern::Skip bind_skip(const MatchRecognize& match, std::span<const Variable> variables) {
  using enum pattern::Skip::Kind;
  if (match.skip == MatchRecognize::Skip::to_next_row) return {to_next_row};
  if (match.skip == MatchRecognize::Skip::past_last_row) return {past_last_row};
  return {match.skip == MatchRecognize::Skip::to_first ? to_first : to_last,
          position_of(match.skip_target, variables)};
}

Millis bind_within(const syntax::Expression& within, const Context& context) {
  // Far beyond the span of all timestamps, and safe to add to one.
  constexpr Millis longest = end_of_time / 2;
  const ExprPtr value = bind_constant(within, context, "WITHIN");
  const auto millis = value->type().is(TypeKind::interval_millis) ? plan::as_integer(*value) : std::nullopt;
  if (!millis || *millis <= 0) {
    throw input_error("WITHIN needs a positive interval of days, hours, minutes or seconds").at(within.span);
  }
  return std::min(*millis, longest);
}

int bind_column(const syntax::Expression& expression, const Relation& input, std::string_view clause,
                const Context& context) {
  const ExprPtr value =
      ExpressionBinder{context, input.scope, {.name = clause, .allows_subqueries = false}}.bind(expression);
  const std::optional<int> column = plan::as_column(*value);
  if (!column || expression.as<syntax::Name>() == nullptr) {
    throw input_error("{} of MATCH_RECOGNIZE takes only columns of its input", clause).at(expression.span);
  }
  return *column;
}

std::vector<SortColumn> bind_order(const MatchRecognize& match, const Relation& input, const Span& span,
                                   const Context& context) {
  std::vector<SortColumn> order;
  order.reserve(match.order_by.size());
  for (const syntax::SortKey& key : match.order_by) {
    order.push_back(sort_column(bind_column(*key.value, input, "ORDER BY", context), key));
  }
  const bool batch_mode = input.plan->batch_mode();
  const auto tells_time = [&](const plan::OutputColumn& column) {
    return batch_mode ? column.type.is_timestamp() : column.time != plan::TimeAttribute::none;
  };
  if (order.empty() || order.front().descending || !tells_time(input.plan->column(order.front().column))) {
    throw input_error("MATCH_RECOGNIZE must ORDER BY a {} first, in ascending order",
                      batch_mode ? "timestamp" : "time attribute")
        .at(order.empty() ? span : match.order_by.front().value->span)
        .hint(batch_mode ? "" : "a column with a WATERMARK is one, and so is PROCTIME()");
  }
  return order;
}

void bind_definitions(const MatchRecognize& match, std::vector<Variable>& variables, const Scope& scope,
                      const Context& context) {
  for (const MatchRecognize::Definition& definition : match.definitions) {
    pattern::Formula& condition = variables[position_of(definition.variable, variables)].condition;
    if (!condition.exprs.empty()) {
      throw input_error("`{}` is defined twice", definition.variable.text).at(definition.variable.span);
    }
    FormulaBinder binder{context, scope, variables, "DEFINE"};
    binder.add_condition(*definition.condition);
    condition = std::move(binder).finish();
  }
}

void bind_output(const MatchRecognize& match, plan::Match::Spec& spec, const Relation& input,
                 const Context& context) {
  FormulaBinder binder{context, input.scope, spec.match.variables, "MEASURES"};
  for (size_t i = 0; i < match.partition_by.size(); ++i) {
    binder.add_column(spec.match.key[i], input.plan->column(spec.match.key[i]).type);
    spec.names.push_back(match.partition_by[i]->as<syntax::Name>()->last());
  }
  for (const syntax::SelectItem& measure : match.measures) {
    if (std::ranges::count(spec.names, measure.alias->text) > 0) {
      throw input_error("MATCH_RECOGNIZE has a column `{}` already", measure.alias->text)
          .at(measure.alias->span);
    }
    binder.add_value(*measure.value);
    spec.names.push_back(measure.alias->text);
  }
  spec.match.measures = std::move(binder).finish();
}

}  // namespace

Relation bind_match_recognize(const MatchRecognize& match, const Span& span, const Context& context) {
  if (match.all_rows_per_match) throw unsupported("ALL ROWS PER MATCH", span);
  if (match.partition_by.empty() && match.measures.empty()) {
    throw input_error("MATCH_RECOGNIZE needs MEASURES or PARTITION BY, to have any columns").at(span);
  }
  const Relation input = bind_table(*match.input, context.inside(span));

  plan::Match::Spec spec;
  spec.match.span = span;
  spec.match.variables = bind_pattern(match.pattern);
  spec.order = bind_order(match, input, span, context);
  for (const syntax::ExpressionPtr& key : match.partition_by) {
    spec.match.key.push_back(bind_column(*key, input, "PARTITION BY", context));
  }
  if (match.within != nullptr) spec.match.within = bind_within(*match.within, context);
  spec.match.skip = bind_skip(match, spec.match.variables);
  bind_definitions(match, spec.match.variables, input.scope, context);
  bind_output(match, spec, input, context);

  const std::vector<std::string> names = spec.names;
  plan::PlanPtr node =
      std::make_shared<plan::Match>(input.plan, std::move(spec), plan::Origin{"MATCH_RECOGNIZE", span});
  Scope scope{*node, names};
  return {std::move(node), std::move(scope)};
}

}  // namespace weir::binder
