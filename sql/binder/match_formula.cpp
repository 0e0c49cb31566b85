#include "sql/binder/match_formula.hpp"

#include <algorithm>
#include <limits>

#include "core/errors.hpp"
#include "sql/binder/function_names.hpp"
#include "sql/planner/expr_tools.hpp"

namespace weir::binder {
namespace {

using pattern::VariableRef;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

Error misplaced(const syntax::Call& call, std::string_view inside, const Span& span) {
  return input_error("{} cannot be used inside {}", call.name, inside).at(span);
}

int64_t offset_of(const syntax::Call& call, int64_t otherwise, const Context& context) {
  if (call.arguments.size() < 2) return otherwise;
  const ExprPtr value = bind_constant(*call.arguments[1], context, "an offset");
  const std::optional<int64_t> offset = value->type().is_integer() ? plan::as_integer(*value) : std::nullopt;
  if (!offset || *offset < 0 || *offset > std::numeric_limits<int32_t>::max()) {
    throw input_error("the offset of {} must be a constant INT of at least 0", call.name)
        .at(call.arguments[1]->span);
  }
  return *offset;
}

}  // namespace

int position_of(const syntax::Identifier& name, std::span<const pattern::Variable> variables) {
  std::vector<std::string> names;
  for (const pattern::Variable& variable : variables) {
    if (variable.name == name.text) return static_cast<int>(names.size());
    names.push_back(variable.name);
  }
  throw input_error("PATTERN has no variable `{}`", name.text)
      .at(name.span)
      .hint(did_you_mean(name.text, names));
}

FormulaBinder::FormulaBinder(const Context& context, const Scope& scope,
                             std::span<const pattern::Variable> variables, std::string_view clause)
    : context_{context}, scope_{&scope}, variables_{variables}, clause_{clause} {
  context_.correlation = nullptr;
}

void FormulaBinder::add_value(const syntax::Expression& expression) {
  formula_.exprs.push_back(binder_at({}).bind(expression));
}

void FormulaBinder::add_condition(const syntax::Expression& expression) {
  formula_.exprs.push_back(binder_at({}).bind_condition(expression));
}

void FormulaBinder::add_column(int column, const Type& type) {
  formula_.exprs.push_back(look_up({{}, column}, type));
}

ExpressionBinder FormulaBinder::binder_at(const Place& place) {
  const auto hook = [this, place](const syntax::Expression& expression) {
    return intercept(expression, place);
  };
  return {context_, *scope_, {.name = clause_, .allows_subqueries = false, .intercept = hook}};
}

ExprPtr FormulaBinder::intercept(const syntax::Expression& expression, const Place& place) {
  if (const auto* name = expression.as<syntax::Name>()) return bind_name(*name, place);
  const auto* call = expression.as<syntax::Call>();
  if (call == nullptr || call->over != nullptr) return nullptr;
  const Span& span = expression.span;

  if (is_among(call->name, {"FIRST", "LAST", "PREV"})) return bind_navigation(*call, span, place);
  if (is_among(call->name, {"MATCH_ROWTIME", "MATCH_PROCTIME"})) return bind_match_time(*call, span, place);
  if (is_among(call->name, {"NEXT", "CLASSIFIER", "MATCH_NUMBER"})) throw unsupported(call->name, span);
  // With one row per match, measures are computed at its last row, where the two agree.
  if (is_among(call->name, {"RUNNING", "FINAL"}) && call->arguments.size() == 1) {
    if (call->name == "FINAL" && clause_ == "DEFINE") throw misplaced(*call, clause_, span);
    return binder_at(place).bind(*call->arguments.front());
  }
  if (!names_aggregate(call->name, context_)) return nullptr;
  if (!place.inside.empty()) throw misplaced(*call, place.inside, span);
  return bind_aggregate(*call, span);
}

ExprPtr FormulaBinder::bind_name(const syntax::Name& name, const Place& place) {
  const VariableRef variable = variable_of(name);
  const syntax::Name column{{name.parts.begin() + (variable ? 1 : 0), name.parts.end()}};
  std::optional<Scope::Match> match = scope_->find(column);
  if (!match) {
    if (variable) throw scope_->unknown(column);
    if (name.parts.size() > 1) position_of(name.parts.front(), variables_);
    return nullptr;
  }

  if (place.variable != nullptr &&
      std::exchange(*place.variable, {variable}).value_or(variable) != variable) {
    throw input_error("the columns in {} must all be of one pattern variable", place.inside).at(name.span());
  }
  if (!place.in_aggregate) {
    pattern::RowPick pick = place.pick;
    pick.variable = variable;
    match->value = rewrite(match->value, [&](const ExprPtr& part) {
      const std::optional<int> index = plan::as_column(*part);
      return index ? look_up({pick, *index}, part->type().with_nullable(true)) : nullptr;
    });
  }
  return value_of(*match, column);
}

ExprPtr FormulaBinder::bind_navigation(const syntax::Call& call, const Span& span, Place place) {
  const bool is_prev = call.name == "PREV";
  if (!place.inside.empty() && (is_prev || place.inside != "PREV")) throw misplaced(call, place.inside, span);
  if (call.arguments.empty() || call.arguments.size() > 2) {
    throw input_error("{} takes a value and, if you like, an offset", call.name).at(span);
  }
  (is_prev ? place.pick.back : place.pick.offset) = offset_of(call, is_prev ? 1 : 0, context_);
  place.pick.from_first = call.name == "FIRST";

  std::optional<VariableRef> variable;
  if (place.variable == nullptr) place.variable = &variable;
  place.inside = call.name;
  ExprPtr value = binder_at(place).bind(*call.arguments.front());
  if (!*place.variable) throw input_error("{} needs a column of the input", call.name).at(span);
  return value;
}

ExprPtr FormulaBinder::bind_aggregate(const syntax::Call& call, const Span& span) {
  if (call.filter != nullptr) throw unsupported(fmt::format("FILTER in {}", clause_), span);
  std::optional<VariableRef> variable;
  std::vector<ExprPtr> arguments;
  const auto* star = call.name == "COUNT" && call.arguments.size() == 1
                         ? call.arguments.front()->as<syntax::Star>()
                         : nullptr;
  if (star == nullptr) {
    arguments =
        binder_at({.inside = call.name, .in_aggregate = true, .variable = &variable}).bind(call.arguments);
  } else if (!star->qualifier.parts.empty()) {
    variable = position_of(star->qualifier.parts.back(), variables_);
  }

  ResolvedAggregate resolved = resolve_named_aggregate({.name = call.name,
                                                        .arguments = std::move(arguments),
                                                        .distinct = call.distinct,
                                                        .ignore_nulls = call.ignore_nulls,
                                                        .may_be_empty = true,
                                                        .span = span},
                                                       context_);
  resolved.call.arguments = plan::column_range(0, static_cast<int>(resolved.arguments.size()));
  return add_term(pattern::Summary{variable.value_or(VariableRef{}), resolved.arguments, resolved.call},
                  resolved.call.type, span);
}

ExprPtr FormulaBinder::bind_match_time(const syntax::Call& call, const Span& span, const Place& place) {
  if (clause_ == "DEFINE") throw misplaced(call, clause_, span);
  if (!place.inside.empty()) throw misplaced(call, place.inside, span);
  const std::vector<ExprPtr> arguments = binder_at(place).bind(call.arguments);
  if (call.name == "MATCH_PROCTIME") return context_.call("PROCTIME", arguments, span);
  if (arguments.size() > 1 || (!arguments.empty() && !arguments.front()->type().is_timestamp())) {
    throw input_error("MATCH_ROWTIME takes nothing, or the time attribute of ORDER BY").at(span);
  }
  const bool is_instant = !arguments.empty() && arguments.front()->type().is(TypeKind::timestamp_ltz);
  const Type type = (is_instant ? Type::timestamp_ltz(3) : Type::timestamp(3)).not_null();
  return add_term(pattern::MatchTime{type}, type, span);
}

VariableRef FormulaBinder::variable_of(const syntax::Name& name) const {
  const auto variable = std::ranges::find(variables_, name.parts.front().text, &pattern::Variable::name);
  if (name.parts.size() == 1 || variable == variables_.end()) return std::nullopt;
  return static_cast<int>(variable - variables_.begin());
}

ExprPtr FormulaBinder::look_up(const pattern::Lookup& lookup, const Type& type) {
  const auto known = std::ranges::find_if(formula_.terms, [&](const pattern::Term& term) {
    const auto* other = std::get_if<pattern::Lookup>(&term);
    return other != nullptr && *other == lookup;
  });
  if (known == formula_.terms.end()) return add_term(lookup, type, {});
  return column_ref(static_cast<int>(known - formula_.terms.begin()), type);
}

ExprPtr FormulaBinder::add_term(pattern::Term term, Type type, const Span& span) {
  formula_.terms.push_back(std::move(term));
  return column_ref(static_cast<int>(formula_.terms.size()) - 1, std::move(type), span);
}

}  // namespace weir::binder
