#include "tests/sql/random/queries.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/wording.hpp"
#include "tests/sql/random/terms.hpp"

// Each choice is a statement of its own, since the arguments of a call are evaluated in no fixed order.
namespace weir::test {
namespace {

const Terms window_bounds{{"window_start", Domain::timestamp}, {"window_end", Domain::timestamp}};

Terms operator+(Terms first, const Terms& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string listed(const Terms& terms) { return joined(terms, ", ", &Term::sql); }

std::string clause(std::string_view words, const Terms& terms) {
  return terms.empty() ? "" : fmt::format(" {} {}", words, listed(terms));
}

/// The time of a relation as a plain value.
Terms with_time(const Relation& input) {
  if (input.time.empty()) return input.columns;
  return input.columns + Terms{{fmt::format("CAST({} AS TIMESTAMP(3))", input.time), Domain::timestamp}};
}

Terms like(Choices& choices, const Terms& model, const Terms& columns) {
  Terms terms;
  for (const Term& term : model)
    terms.push_back({random_value(choices, columns, term.domain, 1), term.domain});
  return terms;
}

}  // namespace

std::string QueryMaker::script(int depth) {
  const Relation result = any(depth);
  const Terms outputs =
      choices_.one_in(3) ? some_columns(result.columns) + Terms{result.columns[0]} : result.columns;
  return fmt::format("{}SELECT {} FROM {}{};\n", views_, listed(outputs), result.sql, where(result.columns));
}

Relation QueryMaker::any(int depth) {
  if (depth == 0 || choices_.below(8) == 0) return reused([](const Relation&) { return true; });
  const Step step = choices_.among<Step>(
      {&QueryMaker::calculation, &QueryMaker::aggregate, &QueryMaker::aggregate, &QueryMaker::join,
       &QueryMaker::join, &QueryMaker::subquery, &QueryMaker::set_operation, &QueryMaker::top_rows,
       &QueryMaker::top_rows, &QueryMaker::unnest, &QueryMaker::deduplication, &QueryMaker::window_top_rows,
       &QueryMaker::window_join, nullptr, nullptr, nullptr});
  return known_.emplace_back(step != nullptr ? (this->*step)(depth - 1) : timed(depth));
}

Relation QueryMaker::timed(int depth) {
  if (depth == 0 || choices_.below(8) == 0)
    return reused([](const Relation& known) { return !known.time.empty(); });
  const Step step = choices_.among<Step>({&QueryMaker::timed_calculation, &QueryMaker::timed_union,
                                          &QueryMaker::window_aggregate, &QueryMaker::window_aggregate,
                                          &QueryMaker::over, &QueryMaker::interval_join});
  return known_.emplace_back((this->*step)(depth - 1));
}

Relation QueryMaker::reused(const std::function<bool(const Relation&)>& fits) {
  std::vector<Relation> fitting;
  std::ranges::copy_if(known_, std::back_inserter(fitting), fits);
  return choices_.among(fitting);
}

Relation QueryMaker::calculation(int depth) {
  const Relation input = any(depth);
  const Terms outputs = some_terms(with_time(input), 1);
  return view(outputs, "FROM " + input.sql + where(input.columns));
}

Relation QueryMaker::aggregate(int depth) {
  const Relation input = any(depth);
  const Terms keys = some_columns(input.columns);
  const Terms calls = keys.empty() || !choices_.one_in(5) ? some_aggregates(input.columns) : Terms{};
  std::string rest = "FROM " + input.sql + where(input.columns);
  const bool rolls_up = !keys.empty() && choices_.one_in(4);
  rest += rolls_up ? fmt::format(" GROUP BY ROLLUP ({})", listed(keys)) : clause("GROUP BY", keys);
  // The total of no rows is a row in batch mode, and none on a stream.
  Terms tests = rolls_up || keys.empty() ? Terms{{"COUNT(*) > 0"}} : Terms{};
  if (choices_.one_in(4)) tests.push_back({condition(keys + calls)});
  if (!tests.empty()) rest += " HAVING " + joined(tests, " AND ", &Term::sql);
  return view(keys + calls, rest);
}

Relation QueryMaker::join(int depth) {
  const Relation left = any(depth);
  const Relation right = renamed(any(depth));
  const Terms both = left.columns + right.columns;
  const std::string kind = choices_.word({"INNER", "LEFT", "RIGHT", "FULL"});
  std::string rest =
      fmt::format("FROM {} {} JOIN {} ON {}", left.sql, kind, right.sql, equality(left, right));
  if (choices_.one_in(3)) rest += " AND " + condition(both);
  rest += where(both);
  return view(some_terms(both, 2), rest);
}

Relation QueryMaker::subquery(int depth) {
  const Relation outer = any(depth);
  const Relation inner = renamed(any(depth));
  const std::string value = random_value(choices_, outer.columns, Domain::integer, 1);
  const std::string member = random_value(choices_, inner.columns, Domain::integer, 1);
  const std::string link = equality(outer, inner);
  const std::string filter = where(inner.columns);
  const std::string form =
      choices_.word({"{0} IN (SELECT {1} FROM {2}{4})", "{0} NOT IN (SELECT {1} FROM {2}{4})",
                     "EXISTS (SELECT 1 FROM {2} WHERE {3})", "NOT EXISTS (SELECT 1 FROM {2} WHERE {3})",
                     "{0} < (SELECT MAX({1}) FROM {2}{4})", "{0} >= (SELECT COUNT(*) FROM {2} WHERE {3})"});
  return view(outer.columns, fmt::format("FROM {} WHERE ", outer.sql) +
                                 fmt::format(fmt::runtime(form), value, member, inner.sql, link, filter));
}

Relation QueryMaker::set_operation(int depth) {
  const Relation left = any(depth);
  const Relation right = any(depth);
  const Terms outputs = some_terms(left.columns, 1);
  const std::string kind =
      choices_.word({"UNION ALL", "UNION", "INTERSECT", "EXCEPT", "INTERSECT ALL", "EXCEPT ALL"});
  const Relation other = view(like(choices_, outputs, right.columns), "FROM " + right.sql);
  return view(outputs, fmt::format("FROM {} {} SELECT * FROM {}", left.sql, kind, other.sql));
}

Relation QueryMaker::top_rows(int depth) {
  const Relation input = any(depth);
  const std::string order = total_order(input.columns);
  if (choices_.one_in(4)) {
    const std::string limit = choices_.word({"1", "3", "2 OFFSET 1"});
    return view(input.columns,
                fmt::format("FROM (SELECT * FROM {} ORDER BY {} LIMIT {})", input.sql, order, limit));
  }
  const Terms partition = some_columns(input.columns);
  return ranked(input, input.sql, partition, order, choices_.word({"= 1", "<= 2", "< 4", "BETWEEN 2 AND 3"}));
}

Relation QueryMaker::unnest(int depth) {
  const Relation input = any(depth);
  const Term element = random_term(choices_, input.columns);
  const std::string array =
      fmt::format("ARRAY[{}]", listed(like(choices_, {element, element}, input.columns)));
  const Relation arrays = view(input.columns + Terms{{array, element.domain}}, "FROM " + input.sql);
  Terms outputs = arrays.columns;
  const std::string column = std::exchange(outputs.back().sql, "item");
  return view(outputs, fmt::format("FROM {} CROSS JOIN UNNEST({}) AS u (item)", arrays.sql, column));
}

Relation QueryMaker::deduplication(int depth) {
  Relation input = timed(depth);
  if (!input.has_unique_times) return input;
  const Terms key = some_columns(input.columns);
  return ranked(input, input.sql, key, input.time + choices_.word({" ASC", " DESC"}), "= 1");
}

Relation QueryMaker::window_top_rows(int depth) {
  const Relation input = timed(depth);
  const std::string windows = window_of(input, window_shape());
  const Terms partition = window_bounds + some_columns(input.columns);
  const std::string order = total_order(input.columns);
  return ranked({.columns = input.columns + window_bounds}, windows, partition, order,
                choices_.word({"= 1", "<= 2"}));
}

Relation QueryMaker::window_join(int depth) {
  const Relation left = timed(depth);
  const Relation right = renamed(timed(depth));
  const std::string shape = window_shape();
  const std::string kind = choices_.word({"INNER", "LEFT", "RIGHT", "FULL"});
  const std::string rest = fmt::format(
      "FROM (SELECT * FROM {}) l {} JOIN (SELECT * FROM {}) r\n  ON l.window_start = r.window_start AND "
      "l.window_end = r.window_end AND {}",
      window_of(left, shape), kind, window_of(right, shape), equality(left, right));
  return view(some_terms(left.columns + right.columns + Terms{{"l.window_end", Domain::timestamp}}, 2), rest);
}

Relation QueryMaker::timed_calculation(int depth) {
  const Relation input = timed(depth);
  const Terms outputs = some_terms(input.columns, 1);
  return view(outputs, "FROM " + input.sql + where(input.columns), input.time, input.has_unique_times);
}

Relation QueryMaker::timed_union(int depth) {
  const Relation left = timed(depth);
  const Relation right = timed(depth);
  const Relation other = view(like(choices_, left.columns, right.columns), "FROM " + right.sql, right.time);
  return view(left.columns, fmt::format("FROM {} UNION ALL SELECT * FROM {}", left.sql, other.sql),
              left.time);
}

Relation QueryMaker::window_aggregate(int depth) {
  const Relation input = timed(depth);
  const Terms keys = some_columns(input.columns);
  const Terms outputs = keys + some_aggregates(input.columns);
  const std::string filter = where(input.columns);
  if (choices_.one_in(3)) {
    const std::string kind = choices_.word({"TUMBLE", "SESSION"});
    const std::string arguments =
        fmt::format("({}, INTERVAL '{}' SECOND)", input.time, choices_.word({"4", "2"}));
    return view(
        outputs,
        fmt::format("FROM {}{}{}", input.sql, filter, clause("GROUP BY", keys + Terms{{kind + arguments}})),
        kind + "_ROWTIME" + arguments);
  }
  const std::string groups = clause("GROUP BY", keys + window_bounds + Terms{{"window_time"}});
  return view(outputs + Terms{window_bounds[0]}, "FROM " + window_of(input, window_shape()) + filter + groups,
              "window_time");
}

Relation QueryMaker::over(int depth) {
  const Relation input = timed(depth);
  const std::string partition = clause("PARTITION BY", some_columns(input.columns));
  const std::string frame = input.has_unique_times && choices_.one_in(2)
                                ? "ROWS BETWEEN " + choices_.word({"1", "3", "UNBOUNDED"})
                                : "RANGE BETWEEN " + choices_.word({"INTERVAL '3' SECOND", "UNBOUNDED"});
  Terms outputs = some_columns(input.columns);
  for (int count = 1 + choices_.below(2); count > 0; --count) {
    Term& call = outputs.emplace_back(random_aggregate(choices_, input.columns, false));
    call.sql +=
        fmt::format(" OVER ({} ORDER BY {} {} PRECEDING AND CURRENT ROW)", partition, input.time, frame);
  }
  return view(outputs, "FROM " + input.sql, input.time, input.has_unique_times);
}

Relation QueryMaker::interval_join(int depth) {
  const Relation left = timed(depth);
  const Relation right = renamed(timed(depth));
  const std::string kind = choices_.word({"INNER", "LEFT"});
  const std::string link = equality(left, right);
  const int before = choices_.below(4);
  const int after = choices_.below(4);
  const std::string rest = fmt::format(
      "FROM {0} {1} JOIN {2} ON {3}\n  AND {4} BETWEEN {5} - INTERVAL '{6}' SECOND AND {5} + INTERVAL '{7}' "
      "SECOND",
      left.sql, kind, right.sql, link, left.time, right.time, before, after);
  return view(some_terms(left.columns + right.columns, 2), rest, left.time);
}

Relation QueryMaker::view(const Terms& outputs, const std::string& rest, const std::string& time,
                          bool has_unique_times) {
  Relation result{fmt::format("v{}", ++view_count_), {}, {}, has_unique_times};
  Terms items;
  for (const Term& output : outputs) {
    result.columns.push_back({fmt::format("{}_{}", result.sql, items.size()), output.domain});
    items.push_back({output.sql + " AS " + result.columns.back().sql});
  }
  if (!time.empty()) {
    result.time = result.sql + "_ts";
    items.push_back({time + " AS " + result.time});
  }
  views_ += fmt::format("CREATE VIEW {} AS SELECT {}\n  {};\n", result.sql, listed(items), rest);
  return result;
}

std::string QueryMaker::window_of(const Relation& input, const std::string& shape) {
  return fmt::format(fmt::runtime(shape), fmt::format("TABLE {}, DESCRIPTOR({})", input.sql, input.time));
}

std::string QueryMaker::window_shape() {
  return choices_.word({"TABLE(TUMBLE({}, INTERVAL '4' SECOND))",
                        "TABLE(HOP({}, INTERVAL '2' SECOND, INTERVAL '6' SECOND))",
                        "TABLE(CUMULATE({}, INTERVAL '2' SECOND, INTERVAL '6' SECOND))"});
}

Terms QueryMaker::some_terms(const Terms& columns, int least) {
  Terms terms;
  for (int count = least + choices_.below(3); count > 0; --count)
    terms.push_back(random_term(choices_, columns));
  return terms;
}

Terms QueryMaker::some_columns(const Terms& columns) {
  Terms chosen;
  std::ranges::copy_if(columns, std::back_inserter(chosen), [&](const Term&) { return choices_.one_in(3); });
  return chosen;
}

Terms QueryMaker::some_aggregates(const Terms& columns) {
  Terms calls;
  for (int count = 1 + choices_.below(3); count > 0; --count)
    calls.push_back(random_aggregate(choices_, columns, true));
  return calls;
}

std::string QueryMaker::condition(const Terms& columns) {
  return random_value(choices_, columns, Domain::boolean);
}

std::string QueryMaker::where(const Terms& columns) {
  return choices_.one_in(4) ? " WHERE " + condition(columns) : "";
}

std::string QueryMaker::equality(const Relation& left, const Relation& right) {
  const Term key = choices_.among(left.columns);
  const std::string other = random_value(choices_, right.columns, key.domain, 1);
  return fmt::format("{} {} {}", key.sql, choices_.one_in(6) ? "IS NOT DISTINCT FROM" : "=", other);
}

/// Rows that tie in it are equal.
std::string QueryMaker::total_order(Terms columns) {
  std::ranges::rotate(columns, columns.begin() + choices_.below(columns.size()));
  return joined(columns, ", ",
                [&](const Term& column) { return column.sql + choices_.word({"", " DESC", " NULLS LAST"}); });
}

Relation QueryMaker::ranked(const Relation& input, const std::string& from, const Terms& partition,
                            const std::string& order, const std::string& range) {
  const Terms outputs = choices_.one_in(2) ? input.columns + Terms{{"n", Domain::integer}} : input.columns;
  return view(outputs,
              fmt::format("FROM (SELECT *, ROW_NUMBER() OVER ({} ORDER BY {}) AS n FROM {}) WHERE n {}",
                          clause("PARTITION BY", partition), order, from, range));
}

}  // namespace weir::test
