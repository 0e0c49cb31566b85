#pragma once

#include <functional>

#include "tests/sql/random/choices.hpp"
#include "tests/sql/random/relation.hpp"

namespace weir::test {

/// Makes random queries whose final table is fixed by their input, in whatever order it comes. Each step is a
/// view, so that a later one can read it again.
class QueryMaker {
public:
  QueryMaker(Choices& choices, std::vector<Relation> tables) : choices_{choices}, known_{std::move(tables)} {}

  /// The views, and a query of the last.
  std::string script(int depth);

private:
  using Step = Relation (QueryMaker::*)(int depth);

  /// `depth` steps above the tables, at most.
  Relation any(int depth);
  /// With a time attribute.
  Relation timed(int depth);
  Relation reused(const std::function<bool(const Relation&)>& fits);

  Relation calculation(int depth);
  Relation aggregate(int depth);
  Relation join(int depth);
  Relation subquery(int depth);
  Relation set_operation(int depth);
  Relation top_rows(int depth);
  Relation unnest(int depth);
  Relation deduplication(int depth);
  Relation window_top_rows(int depth);
  Relation window_join(int depth);

  Relation timed_calculation(int depth);
  Relation timed_union(int depth);
  Relation window_aggregate(int depth);
  Relation over(int depth);
  Relation interval_join(int depth);

  /// Defines the view `SELECT outputs, time rest`.
  Relation view(const Terms& outputs, const std::string& rest, const std::string& time = {},
                bool has_unique_times = false);
  /// The same rows under other column names, so that a relation can be joined with itself.
  Relation renamed(const Relation& input) {
    return view(input.columns, "FROM " + input.sql, input.time, input.has_unique_times);
  }
  static std::string window_of(const Relation& input, const std::string& shape);
  std::string window_shape();
  Terms some_terms(const Terms& columns, int least);
  Terms some_columns(const Terms& columns);
  Terms some_aggregates(const Terms& columns);
  std::string condition(const Terms& columns);
  std::string where(const Terms& columns);
  std::string equality(const Relation& left, const Relation& right);
  std::string total_order(Terms columns);
  Relation ranked(const Relation& input, const std::string& from, const Terms& partition,
                  const std::string& order, const std::string& range);

  Choices& choices_;
  std::vector<Relation> known_;
  std::string views_;
  int view_count_ = 0;
};

}  // namespace weir::test
