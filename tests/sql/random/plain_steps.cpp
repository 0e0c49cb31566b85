// The steps of a random query that need no time attribute.

#include <utility>

#include <fmt/core.h>

#include "core/wording.hpp"
#include "tests/sql/random/queries.hpp"

namespace weir::test {

Relation QueryMaker::calculation(int depth) {
  const Relation input = any(depth);
  const Terms outputs = terms_.some_terms(with_time(input), 1);
  return view(outputs, "FROM " + input.sql + where(input.columns));
}

/// Gives a divisor, which is one only behind the filter.
Relation QueryMaker::guard(int depth) {
  const Relation input = any(depth);
  const std::string number = terms_.column(input.columns, Domain::integer);
  const std::string test = choices_.word({"{0} <> 0", "{0} > 0", "CASE WHEN {0} <> 0 THEN 6 / {0} < 6 END"});
  return view(input.columns + Terms{{number, Domain::divisor}},
              fmt::format("FROM {} WHERE ", input.sql) + fmt::format(fmt::runtime(test), number));
}

Relation QueryMaker::aggregate(int depth) {
  const Relation input = any(depth);
  const Terms keys = terms_.some_columns(input.columns);
  Terms calls = keys.empty() || !choices_.one_in(5) ? terms_.some_aggregates(input.columns) : Terms{};
  std::string rest = "FROM " + input.sql + where(input.columns);
  const bool has_sets = !keys.empty() && choices_.one_in(4);
  if (has_sets) {
    const std::string sets = keys.size() > 3
                                 ? "ROLLUP ({0})"
                                 : choices_.word({"ROLLUP ({0})", "CUBE ({0})", "GROUPING SETS (({0}), ())"});
    rest += " GROUP BY " + fmt::format(fmt::runtime(sets), listed(keys));
    if (choices_.one_in(2)) calls.push_back({fmt::format("GROUPING({})", keys[0].sql), Domain::integer});
  } else {
    rest += clause("GROUP BY", keys);
  }
  // The total of no rows is a row in batch mode, and none on a stream.
  Words tests = has_sets || keys.empty() ? Words{"COUNT(*) > 0"} : Words{};
  if (choices_.one_in(5)) tests.push_back(terms_.condition(keys + calls));
  if (!tests.empty()) rest += " HAVING " + joined(tests, " AND ");
  return view(keys + calls, rest);
}

Relation QueryMaker::join(int depth) {
  const Relation left = any(depth);
  const Relation right = renamed(any(depth));
  const Terms both = left.columns + right.columns;
  const std::string link =
      depth == 0 && choices_.one_in(8) ? terms_.condition(both) : join_condition(left, right);
  const std::string kind = choices_.word({"INNER", "LEFT", "RIGHT", "FULL", ","});
  const std::string rest =
      kind == "," ? fmt::format("FROM {}, {} WHERE {}", left.sql, right.sql, link)
                  : fmt::format("FROM {} {} JOIN {} ON {}{}", left.sql, kind, right.sql, link, where(both));
  return view(terms_.some_terms(both, 2), rest);
}

/// Gives a divisor, which is one only behind the join.
Relation QueryMaker::guarding_join(int depth) {
  const Relation left = any(depth);
  const Relation right = guard(depth);
  const std::string number = terms_.column(left.columns, Domain::integer);
  const std::string form =
      choices_.word({"FROM {0} JOIN {2} ON {1} = {3}", "FROM {0} WHERE {1} IN (SELECT {3} FROM {2})"});
  return view(terms_.some_columns(left.columns) + Terms{{number, Domain::divisor}},
              fmt::format(fmt::runtime(form), left.sql, number, right.sql, right.columns.back().sql));
}

Relation QueryMaker::subquery(int depth) {
  const Relation outer = any(depth);
  const Relation inner = renamed(any(depth));
  const auto domain = choices_.among<Domain>({Domain::integer, Domain::integer, Domain::text});
  const std::string value = terms_.value(outer.columns, domain);
  const std::string member = terms_.value(inner.columns, domain);
  const std::string link = join_condition(outer, inner);
  const std::string filter = where(inner.columns);
  const std::string form =
      beyond_flink(3)
          ? choices_.word({"{0} IN (SELECT {1} FROM {2} WHERE {3})",
                           "{0} NOT IN (SELECT {1} FROM {2} WHERE {3})", "{0} > ANY (SELECT {1} FROM {2}{4})",
                           "{0} <= ALL (SELECT {1} FROM {2} WHERE {3})",
                           "({0} IN (SELECT {1} FROM {2}{4})) IS NOT FALSE",
                           "{0} IS NULL OR EXISTS (SELECT 1 FROM {2} WHERE {3})",
                           "2 > (SELECT COUNT(*) FROM {2} WHERE {3})"})
          : choices_.word({"{0} IN (SELECT {1} FROM {2}{4})", "{0} NOT IN (SELECT {1} FROM {2}{4})",
                           "EXISTS (SELECT 1 FROM {2} WHERE {3})", "NOT EXISTS (SELECT 1 FROM {2} WHERE {3})",
                           "{0} < (SELECT MAX({1}) FROM {2}{4})"});
  return view(outer.columns, fmt::format("FROM {} WHERE ", outer.sql) +
                                 fmt::format(fmt::runtime(form), value, member, inner.sql, link, filter));
}

Relation QueryMaker::scalar_subquery(int depth) {
  const Relation outer = any(depth);
  const Relation inner = renamed(any(depth));
  // An aggregate of no inner column would belong to the outer query.
  const std::string member = terms_.column(inner.columns, Domain::integer);
  const std::string filter =
      beyond_flink(2) ? " WHERE " + join_condition(outer, inner) : where(inner.columns);
  const std::string form =
      beyond_flink(2) ? choices_.word({"(SELECT COUNT({0}) FROM {1}{2})",
                                       "(SELECT {0} AS best FROM {1}{2} ORDER BY best DESC LIMIT 1)"})
                      : choices_.word({"(SELECT SUM({0}) FROM {1}{2})", "(SELECT MIN({0}) FROM {1}{2})"});
  const Term value{fmt::format(fmt::runtime(form), member, inner.sql, filter), Domain::integer};
  return view(terms_.some_columns(outer.columns) + Terms{value}, "FROM " + outer.sql);
}

Relation QueryMaker::set_operation(int depth) {
  const Relation left = any(depth);
  const Relation right = any(depth);
  const Terms outputs = terms_.some_terms(left.columns, 1);
  // Flink leaves the columns that nothing reads out of INTERSECT ALL and EXCEPT ALL.
  const bool counts = (dialect_ == Dialect::weir || outputs.size() == 1) && choices_.one_in(2);
  const std::string kind = counts ? choices_.word({"INTERSECT ALL", "EXCEPT ALL"})
                                  : choices_.word({"UNION ALL", "UNION", "INTERSECT", "EXCEPT", "UNION ALL"});
  const Relation other = view(terms_.like(outputs, right.columns), "FROM " + right.sql);
  return view(outputs, fmt::format("FROM {} {} SELECT * FROM {}", left.sql, kind, other.sql));
}

Relation QueryMaker::top_rows(int depth) {
  const Relation input = any(depth);
  const std::string order = terms_.total_order(input.columns);
  if (choices_.one_in(4)) {
    const std::string limit = beyond_flink(3) ? "2 OFFSET 1" : choices_.word({"1", "3", "6"});
    return view(input.columns,
                fmt::format("FROM (SELECT * FROM {} ORDER BY {} LIMIT {})", input.sql, order, limit));
  }
  const Terms partition = terms_.some_columns(input.columns);
  const std::string range = beyond_flink(3) ? choices_.word({"BETWEEN 2 AND 3", "= 2", "IN (1, 3)"})
                                            : choices_.word({"= 1", "<= 2", "< 4", "<= 9"});
  return ranked(input.columns, input.sql, partition, order, range);
}

Relation QueryMaker::unnest(int depth) {
  const Relation input = any(depth);
  Term element{"item", Domain::integer};
  std::string array;
  if (beyond_flink(2)) {
    array = terms_.value(input.columns, Domain::array);
  } else {
    element.domain = choices_.among<Domain>({Domain::integer, Domain::text});
    array = terms_.filled("ARRAY[#x, #x]", input.columns, element.domain);
  }
  Relation arrays = view(input.columns + Terms{{array}}, "FROM " + input.sql);
  const std::string column = std::exchange(arrays.columns.back(), element).sql;
  const std::string join = beyond_flink(3) ? fmt::format("LEFT JOIN UNNEST({}) AS u (item) ON {}", column,
                                                         terms_.condition(arrays.columns))
                                           : fmt::format("CROSS JOIN UNNEST({}) AS u (item)", column);
  return view(arrays.columns, fmt::format("FROM {} {}", arrays.sql, join));
}

/// Flink's OVER by a value fails on most inputs that update.
Relation QueryMaker::over_values(int depth) {
  if (dialect_ == Dialect::flink) return aggregate(depth);
  const Relation input = any(depth);
  const std::string partition = clause("PARTITION BY", terms_.some_columns(input.columns));
  const std::string window = fmt::format("({} ORDER BY {})", partition, choices_.among(input.columns).sql);
  const Term call = choices_.one_in(4) ? Term{choices_.word({"RANK", "DENSE_RANK"}) + "() OVER " + window}
                                       : terms_.over_call(input.columns, window, false);
  return view(input.columns + Terms{call}, "FROM " + input.sql);
}

Relation QueryMaker::batch_over(int depth) {
  Relation input = any(depth);
  if (!query_.runs_in_batch) return input;
  query_.streams = false;
  const std::string partition = clause("PARTITION BY", terms_.some_columns(input.columns));
  const std::string order = fmt::format("({} ORDER BY {}", partition, terms_.total_order(input.columns));
  const std::string frame = choices_.word({" ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)",
                                           " ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)",
                                           " ROWS BETWEEN UNBOUNDED PRECEDING AND 2 FOLLOWING)",
                                           " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)", ")"});
  const std::string function =
      choices_.word({"RANK()", "DENSE_RANK()", "ROW_NUMBER()", "LEAD(#i)", "LAG(#i, 2)"});
  const Term call = choices_.one_in(2) ? Term{terms_.filled(function, input.columns) + " OVER " + order + ')'}
                                       : terms_.over_call(input.columns, order + frame, true);
  return view(input.columns + Terms{call}, "FROM " + input.sql);
}

}  // namespace weir::test
