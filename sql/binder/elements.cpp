#include "sql/binder/elements.hpp"

#include "core/errors.hpp"
#include "sql/binder/function_names.hpp"
#include "sql/binder/subqueries.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/unnest.hpp"

namespace weir::binder {
namespace {

const Overloads* table_function_of(const syntax::TableReference& item, const Context& context) {
  const auto* call = std::get_if<syntax::TableFunction>(&item.node);
  return call != nullptr ? find_user_function(call->name.text, UserFunction::Kind::table, context) : nullptr;
}

ExprPtr bind_collection(const syntax::Unnest& unnest, ExpressionBinder& binder, const Span& span) {
  if (unnest.collections.size() != 1) throw unsupported("UNNEST of several collections at once", span);
  ExprPtr collection = binder.bind(*unnest.collections.front());
  if (const Type& type = collection->type(); !type.is_nested() || type.is(TypeKind::row)) {
    throw input_error("UNNEST needs an ARRAY, a MAP or a MULTISET, not {}", type.to_string())
        .at(unnest.collections.front()->span);
  }
  return collection;
}

ExprPtr bind_table_call(const syntax::TableReference& item, ExpressionBinder& binder) {
  const Overloads& function = *table_function_of(item, binder.context());
  std::vector<ExprPtr> arguments;
  for (const syntax::TableFunction::Argument& argument :
       std::get<syntax::TableFunction>(item.node).arguments) {
    const auto* value = std::get_if<syntax::ExpressionPtr>(&argument.value);
    if (value == nullptr || argument.name)
      throw input_error("`{}` takes only values, in order", function.front()->name).at(argument.span);
    arguments.push_back(binder.bind(**value));
  }
  return resolve_user_call(function, std::move(arguments), binder.context().expressions(), item.span);
}

}  // namespace

std::optional<std::string_view> elements_words(const syntax::TableReference& item, const Context& context) {
  if (std::holds_alternative<syntax::Unnest>(item.node)) return "UNNEST";
  if (table_function_of(item, context) != nullptr) return "LATERAL TABLE";
  return std::nullopt;
}

Relation bind_elements(const Relation& left, const syntax::TableReference& item, bool outer,
                       const Context& context) {
  const std::string_view words = *elements_words(item, context);
  const auto* unnest = std::get_if<syntax::Unnest>(&item.node);
  ExpressionBinder binder{context, left.scope, {.name = words}};
  Projection collection{
      left.plan,
      {unnest != nullptr ? bind_collection(*unnest, binder, item.span) : bind_table_call(item, binder)}};
  expand_subqueries(collection, context);
  plan::ExtraColumns extra{collection.input};
  const UnnestSpec spec{extra.add(collection.exprs.front()), unnest != nullptr && unnest->with_ordinality,
                        outer};

  Relation result{
      std::make_shared<plan::Unnest>(extra.plan(), spec, plan::Origin{std::string{words}, item.span}), {}};
  for (int column = result.plan->input()->width(); column < result.plan->width(); ++column) {
    result.scope.add({{}, result.plan->column(column).name, result.plan->ref(column)});
  }
  return result;
}

}  // namespace weir::binder
