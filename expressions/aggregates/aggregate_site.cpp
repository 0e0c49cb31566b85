#include "expressions/aggregates/aggregate_site.hpp"

#include "core/errors.hpp"
#include "expressions/casts/cast.hpp"
#include "expressions/folding.hpp"
#include "expressions/functions/registry.hpp"

namespace weir {

AggregateSite::AggregateSite(AggregateRequest request, const ExprContext& context, std::string_view usage)
    : request_{std::move(request)},
      context_{&context},
      usage_{usage},
      call_{.name = request_.name, .distinct = request_.distinct, .span = request_.span} {}

void AggregateSite::expect_count(size_t least, size_t most) const {
  if (size() >= least && size() <= most) return;
  throw input_error("{} cannot take {} argument{}", request_.name, size(), size() == 1 ? "" : "s")
      .at(request_.span)
      .hint(fmt::format("write {}", usage_));
}

void AggregateSite::expect(size_t index, bool (*accepts)(const Type&), std::string_view wanted,
                           const Type& usual) {
  if (type(index).is(TypeKind::null)) cast(index, usual);
  if (accepts(type(index))) return;
  throw error(index, fmt::format("needs {}, not {}", wanted, type(index).with_nullable(true).to_string()));
}

void AggregateSite::choose_nulls(bool keep_by_default) {
  call_.keep_nulls = !request_.ignore_nulls.value_or(!keep_by_default);
  request_.ignore_nulls.reset();
}

void AggregateSite::cast(size_t index, const Type& type) {
  arguments()[index] = weir::cast(arguments()[index], type, *context_);
}

void AggregateSite::apply(size_t index, std::string_view function) {
  arguments()[index] = builtin_functions().resolve(function, {arguments()[index]}, *context_, request_.span);
}

Column AggregateSite::take_constant(size_t index) {
  const Column* value = constant_value(*arguments()[index]);
  if (value == nullptr || value->is_null(0)) throw error(index, "needs a constant other than NULL here");
  Column constant = *value;
  arguments().erase(arguments().begin() + static_cast<std::ptrdiff_t>(index));
  return constant;
}

Type AggregateSite::unless_empty(const Type& type) const {
  return type.with_nullable(request_.may_be_empty || this->type(0).nullable());
}

Error AggregateSite::error(size_t index, std::string_view problem) const {
  const bool placed = index < size() && request_.arguments[index]->span().known();
  return input_error("{} {}", request_.name, problem)
      .at(placed ? request_.arguments[index]->span() : request_.span)
      .hint(fmt::format("write {}", usage_));
}

ResolvedAggregate AggregateSite::finish(Type result) && {
  if (request_.ignore_nulls)
    throw input_error("{} takes no IGNORE NULLS or RESPECT NULLS", request_.name).at(request_.span);
  call_.type = std::move(result);
  return {std::move(call_), std::move(request_.arguments)};
}

}  // namespace weir
