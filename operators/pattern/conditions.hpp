#pragma once

#include <vector>

#include "operators/pattern/automaton.hpp"
#include "operators/pattern/formula_evaluator.hpp"

namespace weir::pattern {

/// One attempt meeting the last row of its partition's log.
struct Trial {
  Attempt attempt;
  RowLog log;
  Verdicts verdicts;
  Moves moves;
};

/// The conditions of DEFINE.
class Conditions {
public:
  /// `spec` must outlive the conditions.
  explicit Conditions(const MatchSpec& spec);

  /// Whether a row gets the same verdicts from every attempt.
  bool ignore_history() const { return ignore_history_; }
  /// Sets `verdicts[i]` to what can be told from the row `rows()[i]` alone.
  void judge_rows(const Batch& batch, std::vector<Verdicts>& verdicts);
  /// Works out the moves of each trial, evaluating the other conditions where they matter.
  void decide(const Automaton& automaton, std::span<Trial> trials);

private:
  struct Condition {
    FormulaEvaluator evaluator;
    bool judged_by_row;
    /// The trials that wait for its verdict.
    std::vector<Trial*> asking;
  };

  void answer(int variable, const Automaton& automaton);
  void advance(Trial& trial, const Automaton& automaton);

  std::vector<Condition> conditions_;
  bool ignore_history_ = true;
};

}  // namespace weir::pattern
