#pragma once

#include <memory>
#include <span>
#include <vector>

#include "expressions/aggregates/resolve.hpp"
#include "weir/user_function.hpp"

/// Calls of users' functions.
namespace weir {

using UserFunctionPtr = std::shared_ptr<const UserFunction>;
/// Functions of one name and one kind, of which there are some.
using Overloads = std::vector<UserFunctionPtr>;

/// A call of the scalar or table function that needs its arguments converted least. Throws if none takes
/// them.
ExprPtr resolve_user_call(const Overloads& overloads, std::vector<ExprPtr> arguments,
                          const ExprContext& context, const Span& span);
ResolvedAggregate resolve_user_aggregate(const Overloads& overloads, AggregateRequest request,
                                         const ExprContext& context);

/// A call whose arguments have the types of the parameters. Calls with the same `identity` and arguments are
/// the same call. Errors name it as `words`.
ExprPtr user_call(const UserFunction& function, std::vector<ExprPtr> arguments, std::string identity,
                  std::string words, const Span& span = {});

}  // namespace weir
