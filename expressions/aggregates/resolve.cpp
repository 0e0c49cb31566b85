#include "expressions/aggregates/resolve.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "expressions/aggregates/aggregate_site.hpp"
#include "expressions/aggregates/functions.hpp"
#include "expressions/user/accumulator.hpp"

namespace weir {
namespace {

const AggregateFunction* find_aggregate(std::string_view name) {
  const auto functions = aggregate_functions();
  const auto found = std::ranges::find(functions, name, &AggregateFunction::name);
  return found == functions.end() ? nullptr : &*found;
}

}  // namespace

const AggregateFunction& function_of(const AggregateCall& call) {
  static constexpr AggregateFunction of_user{.keeps = Keeps::one_value, .make = make_user_accumulator};
  return call.user != nullptr ? of_user : *find_aggregate(call.name);
}

std::vector<AggregateDoc> aggregate_docs() {
  std::vector<AggregateDoc> docs;
  for (const AggregateFunction& function : aggregate_functions())
    docs.push_back({function.name, function.usage, function.doc, function.keeps == Keeps::position});
  return docs;
}

bool is_aggregate_function(std::string_view name) { return find_aggregate(name) != nullptr; }

ResolvedAggregate resolve_aggregate(AggregateRequest request, const ExprContext& context) {
  const AggregateFunction* function = find_aggregate(request.name);
  if (function == nullptr)
    throw input_error("{} is not an aggregate function", request.name).at(request.span);
  if (function->keeps == Keeps::position) {
    if (!request.has_over) {
      throw input_error("{} needs an OVER clause", request.name)
          .at(request.span)
          .hint(fmt::format("write {} OVER (PARTITION BY ... ORDER BY ...)", function->usage));
    }
    if (request.distinct) throw input_error("{} takes no DISTINCT", request.name).at(request.span);
  }
  AggregateSite site{std::move(request), context, function->usage};
  Type result = function->resolve(site);
  return std::move(site).finish(std::move(result));
}

}  // namespace weir
