#include "expressions/aggregates/aggregate_call.hpp"

#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/sql_text.hpp"
#include "weir/user_function.hpp"

namespace weir {

std::string AggregateCall::function_text() const {
  std::string text = name;
  if (distinct) text += " DISTINCT";
  if (keep_nulls) text += " RESPECT NULLS";
  for (const double parameter : parameters) append_double(text += ' ', parameter);
  if (!separator.empty()) text += " " + quote_literal(separator);
  return text;
}

void AggregateCall::require_retraction(std::string_view why) const {
  if (user == nullptr || user->aggregate.retracts) return;
  throw input_error("the aggregate `{}` cannot take values back, but {}", user->name, why)
      .at(span)
      .hint("give it a method `retract`, with the parameters of `add`");
}

void AggregateCall::require_merging() const {
  if (user == nullptr || user->aggregate.merge != nullptr) return;
  throw input_error("the aggregate `{}` cannot be merged, as it must be in all but tumbling windows",
                    user->name)
      .at(span)
      .hint("give it a method `merge`, which takes a later accumulator by const reference");
}

}  // namespace weir
