#include "expressions/user/calls.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/ascii.hpp"
#include "core/user_code.hpp"
#include "core/wording.hpp"
#include "expressions/casts/coercion.hpp"
#include "expressions/column_function.hpp"
#include "expressions/folding.hpp"
#include "expressions/user/adaptation.hpp"

namespace weir {
namespace {

/// How far the arguments are from the parameters: among numbers, by how many steps they widen. Unset if the
/// function does not take them.
std::optional<int> distance(const UserFunction& function, std::span<const ExprPtr> arguments) {
  if (arguments.size() != function.parameters.size()) return std::nullopt;
  int steps = 0;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Type& given = arguments[i]->type();
    const Type& wanted = function.parameters[i];
    if (!can_cast_implicitly(given, wanted) || !fields_line_up(given, wanted)) return std::nullopt;
    steps += std::abs(static_cast<int>(wanted.kind()) - static_cast<int>(given.kind()));
  }
  return steps;
}

Error mismatch(const Overloads& overloads, std::span<const ExprPtr> arguments) {
  const auto spell = [](const Type& type) { return type.with_nullable(true).to_string(); };
  return input_error(
      "`{}` cannot be applied to ({}); it takes ({})", overloads.front()->name,
      joined(arguments, ", ", [&](const ExprPtr& argument) { return spell(argument->type()); }),
      joined(overloads, ") or (",
             [&](const UserFunctionPtr& function) { return joined(function->parameters, ", ", spell); }));
}

/// Picks the overload, and converts the arguments for it.
UserFunctionPtr choose(const Overloads& overloads, std::vector<ExprPtr>& arguments,
                       const ExprContext& context, const Span& span) {
  const UserFunctionPtr& best =
      *std::ranges::min_element(overloads, {}, [&](const UserFunctionPtr& function) {
        return distance(*function, arguments).value_or(std::numeric_limits<int>::max());
      });
  if (!distance(*best, arguments)) throw mismatch(overloads, arguments).at(span);
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Type type = best->parameters[i].with_nullable(arguments[i]->type().nullable());
    arguments[i] =
        conformed(arguments[i], type, context, fmt::format("argument {} of `{}`", i + 1, best->name));
  }
  return best;
}

}  // namespace

ExprPtr user_call(const UserFunction& function, std::vector<ExprPtr> arguments, std::string identity,
                  std::string words, const Span& span) {
  ColumnFunction lifted;
  lifted.loop = [loop = function.loop, words = std::move(words)](std::span<const Column> inputs,
                                                                 const Selection& rows, ColumnBuilder& out) {
    run_user_code(words, [&] { loop(inputs, rows, out); });
  };
  bool nullable = function.result.nullable();
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (function.parameters[i].nullable()) {
      lifted.sees_null |= 1U << std::min<size_t>(i, 31);
    } else {
      nullable = nullable || arguments[i]->type().nullable();
    }
  }
  Expr::Call call{.name = std::move(identity),
                  .make_kernel = kernel_of(std::move(lifted)),
                  .fallible = true,
                  .deterministic = function.deterministic};
  return std::make_shared<Expr>(std::move(call), function.result.with_nullable(nullable),
                                std::move(arguments), span);
}

// Built-in functions are known by their names in upper case, so one in lower case is never taken for theirs.
ExprPtr resolve_user_call(const Overloads& overloads, std::vector<ExprPtr> arguments,
                          const ExprContext& context, const Span& span) {
  const UserFunctionPtr function = choose(overloads, arguments, context, span);
  return fold(user_call(*function, std::move(arguments), ascii::lower(function->name),
                        fmt::format("function `{}`", function->name), span));
}

ResolvedAggregate resolve_user_aggregate(const Overloads& overloads, AggregateRequest request,
                                         const ExprContext& context) {
  const UserFunctionPtr function = choose(overloads, request.arguments, context, request.span);
  if (request.ignore_nulls)
    throw input_error("`{}` takes no IGNORE NULLS or RESPECT NULLS", function->name).at(request.span);
  return {{.name = ascii::lower(function->name),
           .type = function->result,
           .distinct = request.distinct,
           .span = request.span,
           .user = function},
          std::move(request.arguments)};
}

}  // namespace weir
