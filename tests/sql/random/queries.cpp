#include "tests/sql/random/queries.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/wording.hpp"

namespace weir::test {

using enum Time::Kind;

std::string listed(const Terms& terms) { return joined(terms, ", ", &Term::sql); }

std::string clause(std::string_view words, const Terms& terms) {
  return terms.empty() ? "" : fmt::format(" {} {}", words, listed(terms));
}

Terms with_time(const Relation& input) {
  if (input.time.kind == none) return input.columns;
  return input.columns + Terms{{fmt::format("CAST({} AS TIMESTAMP(3))", input.time.sql), Domain::timestamp}};
}

RandomQuery QueryMaker::query(int depth) && {
  Relation result = choices_.one_in(24) ? pattern(depth - 1) : any(depth);
  if (views_.empty()) result = aggregate(0);
  Terms outputs = choices_.one_in(3) ? terms_.some_columns(result.columns) : result.columns;
  if (outputs.empty()) outputs = {result.columns.back()};
  // WITH is quicker than views, as each step is then bound once.
  Words common;
  for (size_t number = 1; const std::string& view : views_) {
    if (dialect_ == Dialect::flink && number < views_.size()) {
      query_.views += fmt::format("CREATE VIEW v{} AS {};\n", number++, view);
    } else {
      common.push_back(fmt::format("v{} AS ({})", number++, view));
    }
  }
  query_.select = fmt::format("WITH {}\nSELECT {} FROM {}{}", joined(common, ",\n"), listed(outputs),
                              result.sql, where(result.columns));
  return query_;
}

Relation QueryMaker::any(int depth) {
  if (depth == 0 || choices_.below(8) == 0) return reused({none, punctual, versioned});
  if (choices_.one_in(4)) return timed(depth);
  using Maker = QueryMaker;
  const Step step = choices_.among<Step>({&Maker::calculation,   &Maker::guard,
                                          &Maker::aggregate,     &Maker::aggregate,
                                          &Maker::aggregate,     &Maker::join,
                                          &Maker::join,          &Maker::join,
                                          &Maker::guarding_join, &Maker::subquery,
                                          &Maker::subquery,      &Maker::scalar_subquery,
                                          &Maker::set_operation, &Maker::set_operation,
                                          &Maker::top_rows,      &Maker::top_rows,
                                          &Maker::top_rows,      &Maker::unnest,
                                          &Maker::over_values,   &Maker::batch_over,
                                          &Maker::deduplication, &Maker::window_top_rows,
                                          &Maker::window_join,   &Maker::outer_interval_join,
                                          &Maker::late_over,     &Maker::inner_pattern});
  return known_.emplace_back((this->*step)(depth - 1));
}

Relation QueryMaker::timed(int depth) {
  if (depth == 0 || choices_.below(6) == 0) return reused({punctual});
  using Maker = QueryMaker;
  const Step step = choices_.among<Step>({&Maker::timed_calculation, &Maker::timed_union,
                                          &Maker::window_aggregate, &Maker::window_aggregate,
                                          &Maker::window_aggregate, &Maker::group_window, &Maker::timed_over,
                                          &Maker::timed_over, &Maker::interval_join, &Maker::temporal_join});
  return known_.emplace_back((this->*step)(depth - 1));
}

Relation QueryMaker::timed_or(Time::Kind other, int depth) {
  if (!query_.streams || !choices_.one_in(6)) return timed(depth);
  if (other == late) query_.runs_in_batch = false;
  return reused({other});
}

Relation QueryMaker::reused(std::initializer_list<Time::Kind> kinds) {
  std::vector<Relation> fitting = known_;
  std::erase_if(fitting,
                [&](const Relation& known) { return std::ranges::count(kinds, known.time.kind) == 0; });
  return choices_.among(fitting);
}

Relation QueryMaker::view(const Terms& outputs, const std::string& rest, const Time& time) {
  Relation result{fmt::format("v{}", views_.size() + 1), {}, time};
  Words items;
  for (const Term& output : outputs) {
    result.columns.push_back({fmt::format("{}_{}", result.sql, items.size()), output.domain});
    items.push_back(output.sql + " AS " + result.columns.back().sql);
  }
  if (time.kind != none) {
    result.time.sql = result.sql + "_ts";
    items.push_back(time.sql + " AS " + result.time.sql);
  }
  views_.push_back(fmt::format("SELECT {}\n  {}", joined(items, ", "), rest));
  return result;
}

Relation QueryMaker::ranked(const Terms& columns, const std::string& from, const Terms& partition,
                            const std::string& order, const std::string& range) {
  const Terms outputs = choices_.one_in(2) ? columns + Terms{{"place", Domain::divisor}} : columns;
  return view(
      outputs,
      fmt::format("FROM (SELECT *, ROW_NUMBER() OVER ({} ORDER BY {}) AS place FROM {}) WHERE place {}",
                  clause("PARTITION BY", partition), order, from, range));
}

std::string QueryMaker::where(const Terms& columns) {
  return choices_.one_in(5) ? " WHERE " + terms_.condition(columns) : "";
}

std::string QueryMaker::join_condition(const Relation& left, const Relation& right) {
  const std::string key = terms_.equalities(left.columns, right.columns);
  return choices_.one_in(4) ? key + " AND " + terms_.condition(left.columns + right.columns) : key;
}

}  // namespace weir::test
