#pragma once

#include <initializer_list>

#include "tests/sql/random/terms.hpp"

namespace weir::test {

struct RandomQuery {
  std::string views;
  /// Without its `;`.
  std::string select;
  /// The modes that run it, and give the same table if both do.
  bool streams = true;
  bool runs_in_batch = true;
};

/// Makes random queries whose final table is fixed by their input, in whatever order it comes. Each step has
/// a name, so that a later one can read it again.
class QueryMaker {
public:
  /// Each kind of `Time` needs a table. The first is punctual, and in one file.
  QueryMaker(Choices& choices, Dialect dialect, std::vector<Relation> tables)
      : choices_{choices}, dialect_{dialect}, terms_{choices, dialect}, known_{std::move(tables)} {}

  /// `depth` steps above the tables, at most.
  RandomQuery query(int depth) &&;

private:
  using Step = Relation (QueryMaker::*)(int depth);

  Relation any(int depth);
  /// With a punctual time.
  Relation timed(int depth);
  /// As `timed`, or now and then a table whose time is of the `other` kind.
  Relation timed_or(Time::Kind other, int depth);
  Relation reused(std::initializer_list<Time::Kind> kinds);

  // plain_steps.cpp
  Relation calculation(int depth);
  Relation guard(int depth);
  Relation aggregate(int depth);
  Relation join(int depth);
  Relation guarding_join(int depth);
  Relation subquery(int depth);
  Relation scalar_subquery(int depth);
  Relation set_operation(int depth);
  Relation top_rows(int depth);
  Relation unnest(int depth);
  Relation over_values(int depth);
  Relation batch_over(int depth);

  // timed_steps.cpp: these need a time, and give none.
  Relation deduplication(int depth);
  Relation window_top_rows(int depth);
  Relation window_join(int depth);
  Relation outer_interval_join(int depth);
  Relation late_over(int depth);
  Relation pattern(int depth);
  Relation inner_pattern(int depth);
  // These give a punctual one.
  Relation timed_calculation(int depth);
  Relation timed_union(int depth);
  Relation window_aggregate(int depth);
  Relation group_window(int depth);
  Relation timed_over(int depth);
  Relation interval_join(int depth);
  Relation temporal_join(int depth);

  Relation over_time(const Relation& input, const Time& kept);
  Relation joined_in_interval(const std::string& kind, int depth);
  std::string window_shape();

  /// Defines the view `SELECT outputs, time rest`.
  Relation view(const Terms& outputs, const std::string& rest, const Time& time = {});
  /// The same rows under other column names, so that a relation can be joined with itself.
  Relation renamed(const Relation& input) { return view(input.columns, "FROM " + input.sql, input.time); }
  /// The rows of `from` whose ROW_NUMBER is in `range`.
  Relation ranked(const Terms& columns, const std::string& from, const Terms& partition,
                  const std::string& order, const std::string& range);
  /// Most often nothing.
  std::string where(const Terms& columns);
  std::string join_condition(const Relation& left, const Relation& right);
  bool beyond_flink(int one_in) { return dialect_ == Dialect::weir && choices_.one_in(one_in); }

  Choices& choices_;
  Dialect dialect_;
  TermMaker terms_;
  std::vector<Relation> known_;
  RandomQuery query_;
  /// The query of each.
  Words views_;
};

std::string listed(const Terms& terms);
/// Nothing if there are no terms.
std::string clause(std::string_view words, const Terms& terms);
/// The columns of a relation, and its time as a plain value.
Terms with_time(const Relation& input);

}  // namespace weir::test
