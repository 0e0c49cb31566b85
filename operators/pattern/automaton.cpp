#include "operators/pattern/automaton.hpp"

namespace weir::pattern {

Automaton::Automaton(std::span<const Variable> variables) : variables_{variables} {
  for (int index = 0; index < std::ssize(variables_); ++index) {
    if (variables_[index].min_rows > 0) last_required_ = index;
  }
}

void Automaton::find_moves(Attempt attempt, Verdicts verdicts, Moves& moves) const {
  moves = {};
  for (int index = attempt->variable; index < std::ssize(variables_); ++index) {
    const Variable& variable = variables_[index];
    const int64_t taken = attempt.taken_by(index);
    const bool has_room = !variable.max_rows || taken < *variable.max_rows;
    if ((has_room || variable.greedy) && (verdicts.known & only(index)) == 0) {
      moves.undecided = index;
      return;
    }

    const bool fits = (verdicts.fitting & only(index)) != 0;
    if (fits && has_room) {
      moves.takers |= only(index);
      if (index >= last_required_ && taken + 1 >= variable.min_rows) moves.finishers |= only(index);
    }
    if (taken < variable.min_rows || (fits && variable.greedy)) break;
  }
}

std::pair<int, int64_t> Automaton::position_of(Attempt attempt) const {
  const Variable& variable = variables_[attempt->variable];
  return {attempt->variable,
          std::min(attempt.taken_by(attempt->variable), variable.max_rows.value_or(variable.min_rows))};
}

}  // namespace weir::pattern
