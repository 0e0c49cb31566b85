// The steps of a random query that read a time attribute.

#include <fmt/core.h>

#include "tests/sql/random/queries.hpp"

namespace weir::test {
namespace {

using enum Time::Kind;

const Terms window_bounds{{"window_start", Domain::timestamp}, {"window_end", Domain::timestamp}};

std::string window_of(const Relation& input, const std::string& shape) {
  return fmt::format(fmt::runtime(shape), fmt::format("TABLE {}, DESCRIPTOR({})", input.sql, input.time.sql));
}

std::string seconds_after(const Time& time, int seconds) {
  return fmt::format("{} {} INTERVAL '{}' SECOND", time.sql, seconds < 0 ? '-' : '+', std::abs(seconds));
}

}  // namespace

std::string QueryMaker::window_shape() {
  // On a stream, Flink misplaces rows in windows that have an offset.
  if (beyond_flink(2)) {
    return choices_.word({"TABLE(TUMBLE({}, INTERVAL '10' SECOND, INTERVAL '3' SECOND))",
                          "TABLE(HOP({}, INTERVAL '4' SECOND, INTERVAL '8' SECOND, INTERVAL '1' SECOND))",
                          "TABLE(HOP({}, INTERVAL '2' SECOND, INTERVAL '5' SECOND))"});
  }
  return choices_.word({"TABLE(TUMBLE({}, INTERVAL '4' SECOND))", "TABLE(TUMBLE({}, INTERVAL '10' SECOND))",
                        "TABLE(HOP({}, INTERVAL '2' SECOND, INTERVAL '6' SECOND))",
                        "TABLE(CUMULATE({}, INTERVAL '2' SECOND, INTERVAL '6' SECOND))"});
}

Relation QueryMaker::deduplication(int depth) {
  const Relation input = timed_or(late, depth);
  if (!input.time.is_unique) return view(input.columns, "FROM " + input.sql);
  const Terms key = terms_.some_columns(input.columns);
  const std::string order = input.time.sql + choices_.word({" ASC", " DESC"});
  return ranked(input.columns, input.sql, key, order, choices_.one_in(5) ? "<= 2" : "= 1");
}

Relation QueryMaker::window_top_rows(int depth) {
  const Relation input = timed_or(late, depth);
  const std::string windows = window_of(input, window_shape());
  const Terms partition = window_bounds + terms_.some_columns(input.columns);
  const bool deduplicates = input.time.is_unique && choices_.one_in(3);
  const std::string order =
      deduplicates ? input.time.sql + choices_.word({" ASC", " DESC"}) : terms_.total_order(input.columns);
  return ranked(input.columns + window_bounds, windows, partition, order,
                deduplicates ? "= 1" : choices_.word({"= 1", "<= 2"}));
}

Relation QueryMaker::window_join(int depth) {
  const Relation left = timed(depth);
  const Relation right = renamed(timed(depth));
  const std::string shape = window_shape();
  const std::string one = fmt::format("(SELECT * FROM {}) l", window_of(left, shape));
  const std::string other = fmt::format("(SELECT * FROM {}) r", window_of(right, shape));
  const std::string link =
      "l.window_start = r.window_start AND l.window_end = r.window_end AND " + join_condition(left, right);
  const Terms left_columns = left.columns + Terms{{"l.window_end", Domain::timestamp}};
  const std::string kind = choices_.word({"INNER", "LEFT", "RIGHT", "FULL", "EXISTS", "NOT EXISTS"});
  if (kind.ends_with("EXISTS"))
    return view(left_columns,
                fmt::format("FROM {} WHERE {} (SELECT 1 FROM {}\n  WHERE {})", one, kind, other, link));
  return view(terms_.some_terms(left_columns + right.columns, 2),
              fmt::format("FROM {} {} JOIN {}\n  ON {}", one, kind, other, link));
}

Relation QueryMaker::timed_calculation(int depth) {
  const Relation input = timed(depth);
  const Terms outputs = terms_.some_terms(input.columns, 1);
  return view(outputs, "FROM " + input.sql + where(input.columns), input.time);
}

Relation QueryMaker::timed_union(int depth) {
  const Relation left = timed(depth);
  const Relation right = timed(depth);
  const Relation other = view(terms_.like(left.columns, right.columns), "FROM " + right.sql, right.time);
  return view(left.columns, fmt::format("FROM {} UNION ALL SELECT * FROM {}", left.sql, other.sql),
              {left.time.sql, punctual});
}

Relation QueryMaker::window_aggregate(int depth) {
  const Relation input = timed_or(choices_.among<Time::Kind>({late, late, versioned}), depth);
  const Terms keys = terms_.some_columns(input.columns);
  const bool reads_bounds = choices_.one_in(8);
  const Terms seen = reads_bounds ? input.columns + window_bounds : input.columns;
  const Terms outputs = keys + terms_.some_aggregates(seen) + Terms{choices_.among(window_bounds)};
  const std::string filter = where(seen);
  const std::string groups = clause("GROUP BY", window_bounds + Terms{{"window_time"}});
  if (input.time.kind != versioned && !reads_bounds && keys.size() < 2 && choices_.one_in(4)) {
    const std::string sessions =
        fmt::format("TABLE(SESSION(TABLE {}{}, DESCRIPTOR({}), INTERVAL '2' SECOND))", input.sql,
                    clause("PARTITION BY", keys), input.time.sql);
    return view(outputs, "FROM " + sessions + groups + clause(",", keys), {"window_time", punctual});
  }
  const std::string windows = window_of(input, window_shape());
  const bool rolls_up = !keys.empty() && choices_.one_in(6);
  const std::string more = rolls_up ? fmt::format(", ROLLUP ({})", listed(keys)) : clause(",", keys);
  return view(outputs, "FROM " + windows + filter + groups + more, {"window_time", punctual, keys.empty()});
}

Relation QueryMaker::group_window(int depth) {
  const Relation input = timed_or(late, depth);
  const Terms keys = terms_.some_columns(input.columns);
  const Terms outputs = keys + terms_.some_aggregates(input.columns);
  const std::string filter = where(input.columns);
  const std::string kind = choices_.word({"TUMBLE", "SESSION", "HOP"});
  const std::string arguments =
      fmt::format("({}, INTERVAL '{}' SECOND{})", input.time.sql, choices_.word({"4", "2"}),
                  kind == "HOP" ? ", INTERVAL '8' SECOND" : "");
  return view(outputs, "FROM " + input.sql + filter + clause("GROUP BY", keys + Terms{{kind + arguments}}),
              {kind + "_ROWTIME" + arguments, punctual, keys.empty()});
}

Relation QueryMaker::timed_over(int depth) {
  const Relation input = timed(depth);
  return over_time(input, input.time);
}

/// Some late rows get through, so the result has no time to go by.
Relation QueryMaker::late_over(int depth) {
  const Relation rows = over_time(timed_or(late, depth), {});
  // An OVER that nothing reads is left out, and then drops no row.
  return view(rows.columns, fmt::format("FROM {} WHERE CAST({} AS STRING) IS DISTINCT FROM 'z'", rows.sql,
                                        rows.columns.back().sql));
}

Relation QueryMaker::over_time(const Relation& input, const Time& kept) {
  const std::string partition = clause("PARTITION BY", terms_.some_columns(input.columns));
  const std::string order = fmt::format("({} ORDER BY {}", partition, input.time.sql);
  const auto window = [&] {
    const std::string start = input.time.is_unique && choices_.one_in(2)
                                  ? "ROWS BETWEEN " + choices_.word({"1", "3", "UNBOUNDED"})
                                  : "RANGE BETWEEN " + choices_.word({"INTERVAL '3' SECOND", "UNBOUNDED"});
    return fmt::format("{} {} PRECEDING AND CURRENT ROW)", order, start);
  };
  Terms outputs = terms_.some_columns(input.columns);
  const std::string first = window();
  outputs.push_back(terms_.over_call(input.columns, first, input.time.is_unique));
  // Different windows are steps of their own, and a later one would meet the late rows that an earlier let
  // by.
  const bool may_differ = input.time.kind == punctual && beyond_flink(2);
  if (choices_.one_in(2))
    outputs.push_back(terms_.over_call(input.columns, may_differ ? window() : first, input.time.is_unique));
  if (may_differ) {
    const std::string function = input.time.is_unique ? choices_.word({"LAG(#i)", "LAG(#i, 2)"})
                                                      : choices_.word({"RANK()", "DENSE_RANK()"});
    outputs.push_back({terms_.filled(function, input.columns) + " OVER " + order + ')'});
  }
  return view(outputs, "FROM " + input.sql, kept);
}

Relation QueryMaker::interval_join(int depth) {
  return joined_in_interval(choices_.word({"INNER", "LEFT"}), depth);
}

Relation QueryMaker::outer_interval_join(int depth) {
  return joined_in_interval(choices_.word({"RIGHT", "FULL"}), depth);
}

Relation QueryMaker::joined_in_interval(const std::string& kind, int depth) {
  const Relation left = timed(depth);
  const Relation right = renamed(timed(depth));
  const std::string link = join_condition(left, right);
  const int from = choices_.among<int>({0, -1, -3, -9, 2});
  const int to = from + choices_.among<int>({4, 0, 1, 12});
  const std::string bounds = choices_.word({"{0} BETWEEN {1} AND {2}", "{0} > {1} AND {0} <= {2}"});
  const std::string rest = fmt::format("FROM {} {} JOIN {} ON {}\n  AND ", left.sql, kind, right.sql, link) +
                           fmt::format(fmt::runtime(bounds), left.time.sql, seconds_after(right.time, from),
                                       seconds_after(right.time, to));
  const bool keeps_time = kind == "INNER" || kind == "LEFT";
  return view(terms_.some_terms(left.columns + right.columns, 2), rest,
              keeps_time ? Time{left.time.sql, punctual} : Time{});
}

Relation QueryMaker::temporal_join(int depth) {
  Relation left = renamed(timed(depth));
  if (!query_.streams) return left;
  query_.runs_in_batch = false;
  Relation versions = choices_.one_in(2) ? reused({versioned}) : known_.front();
  if (versions.time.kind == punctual && !versions.time.is_unique) versions = reused({versioned});
  if (versions.time.kind == punctual) {
    // Flink lets a NULL key find a version.
    const std::string filter =
        dialect_ == Dialect::flink ? " WHERE " + versions.columns[0].sql + " IS NOT NULL" : "";
    versions =
        view(versions.columns,
             fmt::format(
                 "FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY {} ORDER BY {} DESC) AS place FROM {}{}) "
                 "WHERE place = 1",
                 versions.columns[0].sql, versions.time.sql, versions.sql, filter),
             versions.time);
  }
  const Terms both = left.columns + versions.columns;
  std::string link = terms_.column(left.columns, Domain::integer) + " = " + versions.columns[0].sql;
  if (choices_.one_in(4)) link += " AND " + terms_.condition(both);
  const std::string kind = choices_.word({"INNER", "LEFT"});
  const std::string rest = fmt::format("FROM {} {} JOIN {} FOR SYSTEM_TIME AS OF {}.{} ON {}{}", left.sql,
                                       kind, versions.sql, left.sql, left.time.sql, link, where(both));
  return view(terms_.some_terms(both, 2), rest, left.time);
}

/// Flink cannot keep a pattern in a view.
Relation QueryMaker::inner_pattern(int depth) {
  return dialect_ == Dialect::weir ? pattern(depth) : window_aggregate(depth);
}

Relation QueryMaker::pattern(int depth) {
  const Relation input = timed_or(late, depth);
  if (!input.time.is_unique) return view(input.columns, "FROM " + input.sql);
  const auto of = [&](const std::string& variable) {
    Terms columns = input.columns;
    for (Term& column : columns) column.sql = variable + '.' + column.sql;
    return columns;
  };
  const Terms partition = choices_.one_in(2) ? Terms{input.columns[0]} : Terms{};
  const std::string shape = choices_.word({"A B C", "A B+ C", "A B*? C", "A B{1,2} C", "A+? B C", "A B? C"});
  const std::string within =
      choices_.word({"", " WITHIN INTERVAL '5' SECOND", " WITHIN INTERVAL '20' SECOND"});
  const std::string skip = choices_.word({"PAST LAST ROW", "TO NEXT ROW", "TO LAST C"});
  const std::string middle = terms_.condition(of("B"));
  const std::string last = terms_.condition(of("C") + of("A"));
  const Term first = choices_.among(of("A"));
  const std::string rest = fmt::format(
      "FROM {0} MATCH_RECOGNIZE ({1} ORDER BY {2}\n"
      "  MEASURES FIRST({3}) AS opening, COUNT(B.{2}) AS length\n"
      "  AFTER MATCH SKIP {4} PATTERN ({5}){6} DEFINE B AS {7}, C AS {8})",
      input.sql, clause("PARTITION BY", partition), input.time.sql, first.sql, skip, shape, within, middle,
      last);
  return view(partition + Terms{{"opening", first.domain}, {"length", Domain::integer}}, rest);
}

}  // namespace weir::test
