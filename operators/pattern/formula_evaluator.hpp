#pragma once

#include <memory>
#include <vector>

#include "expressions/evaluator.hpp"
#include "operators/pattern/row_log.hpp"
#include "state/packed_rows.hpp"

namespace weir::pattern {

/// A match, or an attempt with the row under test, as a formula sees it.
struct Candidate {
  Attempt attempt;
  RowLog log;
  /// If set, the log's last row counts as taken by this variable.
  std::optional<int> tested;
  Millis time = 0;

  RowRange rows_of(VariableRef variable) const;
};

class SummaryCollector;

/// Computes a formula for many candidates at once.
class FormulaEvaluator {
public:
  /// Both must outlive the evaluator.
  FormulaEvaluator(const Formula& formula, const MatchSpec& spec);
  FormulaEvaluator(FormulaEvaluator&&) noexcept;
  FormulaEvaluator& operator=(FormulaEvaluator&&) noexcept;
  FormulaEvaluator(const FormulaEvaluator&) = delete;
  FormulaEvaluator& operator=(const FormulaEvaluator&) = delete;
  ~FormulaEvaluator();

  /// Copies what it needs, so the candidate's state may change afterwards.
  void add(const Candidate& candidate);
  RowIndex size() const { return static_cast<RowIndex>(times_.size()); }

  /// Both forget the candidates. The first has a row for each; the second tells for which all is TRUE.
  Batch take_values();
  Selection take_matching();
  /// For a formula that reads only the row under test: the rows of `input` for which all is TRUE.
  Selection matching_rows(const Batch& input);

private:
  Batch take_terms();

  const Formula* formula_;
  const MatchSpec* spec_;
  Evaluator evaluator_;
  std::vector<Lookup> lookups_;
  std::vector<Type> lookup_types_;
  /// For each candidate, the values of `lookups_` as one row.
  PackedRows looked_up_;
  /// In the order of their terms.
  std::vector<std::unique_ptr<SummaryCollector>> summaries_;
  std::vector<Millis> times_;
};

}  // namespace weir::pattern
