#pragma once

#include "tests/sql/random/choices.hpp"
#include "tests/sql/random/relation.hpp"

namespace weir::test {

/// Makes random expressions over `columns`. Some would fail on rows that an earlier step has filtered out,
/// but none fails on the rows that the query shows it.
class TermMaker {
public:
  TermMaker(Choices& choices, Dialect dialect) : choices_{choices}, dialect_{dialect} {}

  std::string value(const Terms& columns, Domain domain, int depth = 1);
  /// A column, converted if none is of the domain.
  std::string column(const Terms& columns, Domain domain);
  std::string condition(const Terms& columns) { return value(columns, Domain::boolean, 2); }
  /// Most often columns.
  Terms some_terms(const Terms& columns, int least);
  /// Perhaps none.
  Terms some_columns(const Terms& columns);
  /// Terms of the same domains as `model`.
  Terms like(const Terms& model, const Terms& columns);

  /// Calls whose results do not depend on the order of rows.
  Terms some_aggregates(const Terms& columns);
  /// A call with `window` after it. It may depend on the order of rows if that `is_total`.
  Term over_call(const Terms& columns, const std::string& window, bool is_total);

  /// One or two equalities between a column of `left` and a value of `right`.
  std::string equalities(const Terms& left, const Terms& right);
  /// Sort keys in which rows that tie are equal.
  std::string total_order(Terms columns);
  /// `form` with values in its holes; see `Spellings`.
  std::string filled(std::string form, const Terms& columns, Domain own = {}, int depth = 1);

private:
  std::string form_of(Domain domain);
  Term aggregate_form(Domain own);

  Choices& choices_;
  Dialect dialect_;
};

}  // namespace weir::test
