#include "expressions/aggregates/aggregate_call.hpp"

#include "core/number_text.hpp"
#include "core/sql_text.hpp"

namespace weir {

std::string AggregateCall::function_text() const {
  std::string text = name;
  if (distinct) text += " DISTINCT";
  if (keep_nulls) text += " RESPECT NULLS";
  for (const double parameter : parameters) append_double(text += ' ', parameter);
  if (!separator.empty()) text += " " + quote_literal(separator);
  return text;
}

}  // namespace weir
