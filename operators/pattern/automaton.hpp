#pragma once

#include <optional>
#include <span>
#include <vector>

#include "operators/pattern/attempt.hpp"

namespace weir::pattern {

/// One bit for each variable.
using VariableSet = uint64_t;

constexpr VariableSet only(int variable) { return VariableSet{1} << static_cast<unsigned>(variable); }

/// What is known of whether one row fits each variable, for one attempt.
struct Verdicts {
  VariableSet known = 0;
  VariableSet fitting = 0;

  void set(int variable, bool fits) {
    known |= only(variable);
    if (fits) fitting |= only(variable);
  }
};

/// What one row does to an attempt: each variable that takes the row continues it in a copy of its own.
struct Moves {
  VariableSet takers = 0;
  /// The takers that complete the match.
  VariableSet finishers = 0;
  /// If set, the rest is void until this variable's verdict is known.
  std::optional<int> undecided;
};

/// The rules by which variables take rows. It asks for a verdict only when it matters, so a condition is
/// never shown a row that could not be its variable's.
class Automaton {
public:
  /// `variables` must outlive the automaton.
  explicit Automaton(std::span<const Variable> variables);

  /// In place, since a copy would wait for the small stores that made it.
  void find_moves(Attempt attempt, Verdicts verdicts, Moves& moves) const;
  /// Equal for attempts that the same verdicts will take the same way from now on.
  std::pair<int, int64_t> position_of(Attempt attempt) const;

private:
  std::span<const Variable> variables_;
  int last_required_ = 0;
};

}  // namespace weir::pattern
