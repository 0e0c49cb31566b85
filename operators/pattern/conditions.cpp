#include "operators/pattern/conditions.hpp"

namespace weir::pattern {
namespace {

bool reads_only_tested_row(const Formula& condition, int variable) {
  return std::ranges::all_of(condition.terms, [&](const Term& term) {
    const auto* lookup = std::get_if<Lookup>(&term);
    return lookup != nullptr && (lookup->row == RowPick{variable} || lookup->row == RowPick{});
  });
}

}  // namespace

Conditions::Conditions(const MatchSpec& spec) {
  for (int variable = 0; variable < std::ssize(spec.variables); ++variable) {
    const Formula& condition = spec.variables[variable].condition;
    const bool by_row = reads_only_tested_row(condition, variable);
    // One that can fail must not be shown rows that no attempt would offer to its variable.
    conditions_.push_back(
        {{condition, spec}, by_row && std::ranges::none_of(condition.exprs, &Expr::fallible)});
    ignore_history_ = ignore_history_ && by_row;
  }
}

void Conditions::judge_rows(const Batch& batch, std::vector<Verdicts>& verdicts) {
  verdicts.assign(batch.size(), {});
  for (int variable = 0; variable < std::ssize(conditions_); ++variable) {
    if (!conditions_[variable].judged_by_row) continue;
    const Selection fitting = conditions_[variable].evaluator.matching_rows(batch);
    auto next = fitting.begin();
    auto verdict = verdicts.begin();
    for (const RowIndex row : batch.rows()) {
      const bool fits = next != fitting.end() && *next == row;
      if (fits) ++next;
      (verdict++)->set(variable, fits);
    }
  }
}

// A trial asks about variables in their order, so one pass answers everything.
void Conditions::decide(const Automaton& automaton, std::span<Trial> trials) {
  for (Trial& trial : trials) advance(trial, automaton);
  for (int variable = 0; variable < std::ssize(conditions_); ++variable) {
    if (!conditions_[variable].asking.empty()) answer(variable, automaton);
  }
}

void Conditions::answer(int variable, const Automaton& automaton) {
  Condition& condition = conditions_[variable];
  for (const Trial* trial : condition.asking) condition.evaluator.add({trial->attempt, trial->log, variable});
  for (const RowIndex index : condition.evaluator.take_matching())
    condition.asking[index]->verdicts.set(variable, true);
  for (Trial* trial : condition.asking) {
    trial->verdicts.known |= only(variable);
    advance(*trial, automaton);
  }
  condition.asking.clear();
}

void Conditions::advance(Trial& trial, const Automaton& automaton) {
  automaton.find_moves(trial.attempt, trial.verdicts, trial.moves);
  if (trial.moves.undecided) conditions_[*trial.moves.undecided].asking.push_back(&trial);
}

}  // namespace weir::pattern
