#include "sql/binder/expressions.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "expressions/casts/cast.hpp"
#include "expressions/evaluator.hpp"
#include "expressions/functions/registry.hpp"
#include "sql/binder/aggregation.hpp"
#include "sql/binder/correlation.hpp"
#include "sql/binder/current_watermark.hpp"
#include "sql/binder/function_names.hpp"
#include "sql/binder/over_calls.hpp"
#include "sql/binder/subqueries.hpp"
#include "sql/binder/windows.hpp"
#include "weir/column_builder.hpp"

namespace weir::binder {
namespace {

bool is_function(const syntax::Call& call, const Context& context) {
  return builtin_functions().contains(call.name) || is_aggregate_call(call, context) ||
         is_group_window_call(call) || call.name == "CURRENT_WATERMARK" || call.name == "CURRENT_DATABASE";
}

std::string hint_on_alias(const syntax::Name& name, const Clause& clause) {
  const auto is_meant = [&](const syntax::SelectItem& item) {
    // An item that mentions its own alias is no case of this.
    const Span& own = item.value->span;
    const bool is_inside = own.begin <= name.span().begin && name.span().end <= own.end;
    return item.alias && item.alias->text == name.to_string() && !is_inside;
  };
  if (std::ranges::none_of(clause.select_list, is_meant)) return {};
  return fmt::format("{} cannot use the names that AS gives: repeat the expression, or use a subquery",
                     clause.name);
}

void refuse_aggregate_syntax(const syntax::Call& call, const Span& span) {
  const char* keyword = call.distinct       ? "DISTINCT"
                        : call.filter       ? "FILTER"
                        : call.ignore_nulls ? "IGNORE or RESPECT NULLS"
                                            : nullptr;
  if (keyword != nullptr)
    throw input_error("{} is no aggregate function, so it cannot take {}", call.name, keyword).at(span);
}

}  // namespace

ExpressionBinder::ExpressionBinder(Context context, const Scope& scope, Clause clause)
    : context_{context}, scope_{&scope}, clause_{std::move(clause)} {}

ExprPtr ExpressionBinder::bind(const syntax::Expression& expression) {
  if (const auto known = bound_.find(&expression); known != bound_.end()) return known->second;
  ExprPtr result = clause_.intercept ? clause_.intercept(expression) : nullptr;
  if (result == nullptr) {
    ++context_.depth;
    result = std::visit([&](const auto& node) { return bind_node(node, expression.span); }, expression.node);
    --context_.depth;
  }
  return bound_[&expression] = std::move(result);
}

std::vector<ExprPtr> ExpressionBinder::bind(std::span<const syntax::ExpressionPtr> expressions) {
  std::vector<ExprPtr> exprs;
  exprs.reserve(expressions.size());
  for (const syntax::ExpressionPtr& expression : expressions) exprs.push_back(bind(*expression));
  return exprs;
}

ExprPtr ExpressionBinder::bind_condition(const syntax::Expression& expression) {
  ExprPtr condition = bind(expression);
  if (condition->type().is(TypeKind::null)) return plan::null_literal(Type::boolean());
  if (!condition->type().is(TypeKind::boolean)) {
    throw input_error("{} needs a BOOLEAN, not {}", clause_.name, condition->type().to_string())
        .at(expression.span);
  }
  return condition;
}

ExprPtr ExpressionBinder::bind_node(const syntax::Name& name, const Span& span) {
  if (const auto match = scope_->find(name)) return value_of(*match, name);
  if (context_.correlation != nullptr) {
    if (ExprPtr outer = context_.correlation->find(name)) return outer;
  }
  if (ascii::equal_ignoring_case(name.to_string(), "PI")) return context_.call("PI", {}, span);
  throw scope_->unknown(name).hint(hint_on_alias(name, clause_));
}

ExprPtr ExpressionBinder::bind_node(const syntax::Star&, const Span& span) {
  throw input_error("`*` cannot stand for a value in {}", clause_.name).at(span);
}

ExprPtr ExpressionBinder::bind_node(const syntax::Literal& constant, const Span& span) {
  const Type& type = constant.type;
  if (type.is(TypeKind::null)) return literal(Column::null(type), span);
  if (type.storage() == Storage::string) return literal(constant_text(type, constant.text), span);
  if (type.is_integer() || type.is_interval())
    return literal(weir::constant<int64_t>(type, std::stoll(constant.text)), span);
  ExprPtr value = cast(literal(constant_text(Type::string().not_null(), constant.text), span), type,
                       context_.expressions(), span);
  // Folding leaves a cast that fails for later, but a bad literal is an error wherever it stands.
  if (value->as<Expr::Literal>() == nullptr) Evaluator{{value}}.evaluate(Batch{{}, Selection::all(1)});
  return value;
}

ExprPtr ExpressionBinder::bind_node(const syntax::Call& call, const Span& span) {
  if (const Overloads* table = find_user_function(call.name, UserFunction::Kind::table, context_)) {
    throw input_error("`{}` is a table function, which gives rows and not a value", table->front()->name)
        .at(span)
        .hint("call it in FROM, as in `FROM t, LATERAL TABLE(f(x))`");
  }
  const Overloads* of_user = find_user_function(call.name, UserFunction::Kind::scalar, context_);
  if (of_user == nullptr && !is_function(call, context_))
    throw unknown_function(call.name, context_).at(span);
  if (!call.argument_names.empty())
    throw unsupported(fmt::format("naming the arguments of {}", call.name), span);
  if (call.over != nullptr) return bind_over_call(call, span, *this);
  if (is_aggregate_call(call, context_)) return bind_aggregate_call(call, span, *this);
  refuse_aggregate_syntax(call, span);
  if (of_user != nullptr)
    return resolve_user_call(*of_user, bind(call.arguments), context_.expressions(), span);
  if (is_group_window_call(call)) return bind_group_window_call(call, span, *this);
  if (call.name == "CURRENT_WATERMARK") return bind_current_watermark(bind(call.arguments), span);
  if (call.name == "CURRENT_DATABASE" && call.arguments.empty()) {
    return literal(constant_text(Type::string().not_null(), context_.environment().catalog->current().name),
                   span);
  }
  return context_.call(call.name, bind(call.arguments), span);
}

ExprPtr ExpressionBinder::bind_node(const syntax::Cast& conversion, const Span& span) {
  const auto convert = conversion.null_on_failure ? try_cast : cast;
  return convert(bind(*conversion.value), conversion.type, context_.expressions(), span);
}

ExprPtr ExpressionBinder::bind_node(const syntax::FieldAccess& access, const Span& span) {
  return bind_field(bind(*access.row), access.field, span);
}

ExprPtr ExpressionBinder::bind_node(const syntax::Subquery& subquery, const Span& span) {
  if (!clause_.allows_subqueries) throw unsupported(fmt::format("a subquery in {}", clause_.name), span);
  return bind_subquery(subquery, span, *this);
}

ExprPtr bind_constant(const syntax::Expression& expression, const Context& context, std::string_view clause) {
  const Scope nothing;
  Context alone = context;
  alone.correlation = nullptr;
  return ExpressionBinder{alone, nothing, {.name = clause, .allows_subqueries = false}}.bind(expression);
}

SortColumn sort_column(int column, const syntax::SortKey& key) {
  return {column, key.descending, key.nulls_first.value_or(!key.descending)};
}

void Projection::rewrite(const std::function<ExprPtr(const ExprPtr&)>& replace) {
  for (ExprPtr& expr : exprs) expr = weir::rewrite(expr, replace);
}

}  // namespace weir::binder
