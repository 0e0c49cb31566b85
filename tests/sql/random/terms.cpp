#include "tests/sql/random/terms.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace weir::test {
namespace {

/// In a form, `#i`, `#s`, `#d`, `#b` and `#t` stand for values of each domain, and `#x` for one of its own.
std::string form_of(Choices& choices, Domain domain) {
  if (choices.one_in(4))
    return choices.word({"COALESCE(#x, #x)", "CASE WHEN #b THEN #x ELSE #x END", "CASE WHEN #b THEN #x END",
                         "NULLIF(#x, #x)"});
  switch (domain) {
    case Domain::integer:
      return choices.word({"(#i + #i)", "(#i - #i)", "(#i * #i)", "MOD(#i, 2)", "(#i / NULLIF(#i, 0))",
                           "ABS(#i)", "CHAR_LENGTH(#s)", "GREATEST(#i, #i)", "CAST(#d AS INT)",
                           "POSITION(#s IN #s)"});
    case Domain::text:
      return choices.word({"(#s || #s)", "UPPER(#s)", "SUBSTRING(#s, 1, 1)", "CAST(#i AS STRING)",
                           "CONCAT_WS('-', #s, #s)", "REPLACE(#s, 'a', #s)"});
    case Domain::decimal:
      return choices.word({"CAST(#d + #d AS DECIMAL(10, 2))", "CAST(#d * #i AS DECIMAL(10, 2))",
                           "CAST(#i AS DECIMAL(10, 2))", "ABS(#d)"});
    case Domain::boolean:
      return choices.word({"(#i < #i)", "(#i = #i)", "(#i <> #i)", "(#s >= #s)", "(#d > #i)", "(#b AND #b)",
                           "(#b OR #b)", "(NOT #b)", "(#i IS NULL)", "(#s IS NOT NULL)", "(#b IS NOT TRUE)",
                           "(#i IS DISTINCT FROM #i)", "(#i IN (1, 2, #i))", "(#i BETWEEN #i AND 2)",
                           "(#s LIKE 'a%')", "(#t < #t)"});
    default: return "(#t + INTERVAL '1' SECOND)";
  }
}

std::string literal(Choices& choices, Domain domain) {
  switch (domain) {
    case Domain::integer: return choices.word({"1", "2", "0"});
    case Domain::text: return fmt::format("CAST('{}' AS STRING)", choices.word({"a", "b", ""}));
    case Domain::decimal: return fmt::format("CAST({} AS DECIMAL(10, 2))", choices.word({"1", "2.5"}));
    case Domain::boolean: return choices.word({"TRUE", "FALSE"});
    default: return "TIMESTAMP '2024-01-01 00:00:10.000'";
  }
}

std::string leaf(Choices& choices, Terms columns, Domain domain) {
  std::erase_if(columns, [&](const Term& column) { return column.domain != domain; });
  return columns.empty() || choices.one_in(5) ? literal(choices, domain) : choices.among(columns).sql;
}

std::string filled(Choices& choices, const Terms& columns, std::string form, Domain own, int depth) {
  for (size_t hole = form.find('#'); hole != std::string::npos; hole = form.find('#')) {
    const size_t letter = std::string_view{"isdbt"}.find(form[hole + 1]);
    const Domain domain = letter == std::string_view::npos ? own : static_cast<Domain>(letter);
    form.replace(hole, 2, random_value(choices, columns, domain, depth));
  }
  return form;
}

}  // namespace

std::string random_value(Choices& choices, const Terms& columns, Domain domain, int depth) {
  const bool is_leaf = depth <= 0 || choices.below(domain == Domain::boolean ? 8 : 2) == 0;
  return is_leaf ? leaf(choices, columns, domain)
                 : filled(choices, columns, form_of(choices, domain), domain, depth - 1);
}

Term random_term(Choices& choices, const Terms& columns) {
  if (!choices.one_in(3)) return choices.among(columns);
  const auto domain = static_cast<Domain>(choices.below(4));
  return {random_value(choices, columns, domain), domain};
}

Term random_aggregate(Choices& choices, const Terms& columns, bool may_filter) {
  const Domain own = choices.among(columns).domain;
  const Term call = choices.among<Term>({{"COUNT(*)", Domain::integer},
                                         {"COUNT(#x)", Domain::integer},
                                         {"COUNT(DISTINCT #x)", Domain::integer},
                                         {"SUM(#i)", Domain::integer},
                                         {"SUM(DISTINCT #i)", Domain::integer},
                                         {"AVG(#i)", Domain::integer},
                                         {"SUM(#d)", Domain::decimal},
                                         {"AVG(#d)", Domain::decimal},
                                         {"MIN(#x)", own},
                                         {"MAX(#x)", own}});
  const std::string filter = may_filter && choices.one_in(4) ? " FILTER (WHERE #b)" : "";
  return {filled(choices, columns, call.sql + filter, own, 1), call.domain};
}

}  // namespace weir::test
