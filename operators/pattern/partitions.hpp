#pragma once

#include <span>
#include <vector>

#include "operators/pattern/conditions.hpp"
#include "state/keyed_state.hpp"

namespace weir::pattern {

/// The state of MATCH_RECOGNIZE: for each partition its attempts, by their first row, and the rows that they
/// can still refer to. A partition's timer is when its oldest attempt runs out of time.
class Partitions {
public:
  /// `spec` must outlive the partitions. Matches are added to `measures`.
  Partitions(const MatchSpec& spec, StateStore& store, bool conditions_ignore_history,
             FormulaEvaluator& measures);

  KeyedState& table() const { return *table_; }
  const Automaton& automaton() const { return automaton_; }
  Attempts attempts_of(Entry partition) const { return {partition[attempts_], spec_.variables.size()}; }

  /// Logs a row, and adds a trial for each attempt, a new one among them.
  void offer(Entry partition, std::string_view row, Millis time, Verdicts verdicts,
             std::vector<Trial>& trials);
  /// Makes the moves of the trials that `offer` added.
  void settle(Entry partition, std::span<const Trial> trials, Millis time);
  /// Gives up the attempts that have run out of time by `time`.
  void expire(Entry partition, Millis time);
  bool unused(Entry partition) const { return partition[attempts_].empty() && rows_back_ == 0; }

private:
  Partitions(const MatchSpec& spec, StateStore& store, bool conditions_ignore_history,
             FormulaEvaluator& measures, EntryLayout layout);

  void continue_attempt(const Trial& trial, Attempts next);
  bool is_redundant(Attempt attempt);
  void emit_certain(Entry partition, Millis time);
  RowNumber resume_after(Attempt match) const;

  const MatchSpec& spec_;
  Automaton automaton_;
  FormulaEvaluator& measures_;
  bool conditions_ignore_history_;
  /// How far PREV reaches.
  int64_t rows_back_;
  RowLog::Slots log_;
  Slot<Blob> attempts_;
  KeyedState* table_;

  Blob next_attempts_;
  /// The positions of the attempts that would finish before any that `settle` adds now.
  std::vector<std::pair<int, int64_t>> rivals_;
};

}  // namespace weir::pattern
