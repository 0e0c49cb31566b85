#pragma once

#include <string>
#include <vector>

#include "expressions/user/calls.hpp"
#include "sql/binder/context.hpp"

namespace weir::binder {

/// The scalar, aggregate and OVER functions, without the operators that are symbols, and those of users. In
/// order.
std::vector<std::string> function_names(const Environment& environment,
                                        const catalog::DatabasePath& database);

/// With a hint if `name`, in upper case, is a misspelling or another dialect's word.
Error unknown_function(std::string_view name, const Context& context);

/// Null unless `name`, in upper case, means a user's function of that kind.
const Overloads* find_user_function(std::string_view name, UserFunction::Kind kind, const Context& context);

/// Whether `name` means an aggregate or OVER function, built in or a user's.
bool names_aggregate(std::string_view name, const Context& context);
ResolvedAggregate resolve_named_aggregate(AggregateRequest request, const Context& context);

}  // namespace weir::binder
