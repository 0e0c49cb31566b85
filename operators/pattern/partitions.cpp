#include "operators/pattern/partitions.hpp"

#include <bit>

#include "core/errors.hpp"
#include "state/state_store.hpp"

namespace weir::pattern {
namespace {

int64_t reach_of(const Formula& formula) {
  int64_t reach = 0;
  for (const Term& term : formula.terms) {
    if (const auto* lookup = std::get_if<Lookup>(&term)) reach = std::max(reach, lookup->row.back);
  }
  return reach;
}

int64_t reach_of(const MatchSpec& spec) {
  int64_t reach = reach_of(spec.measures);
  for (const Variable& variable : spec.variables) reach = std::max(reach, reach_of(variable.condition));
  return reach;
}

Attempt take_row(Attempt attempt, int variable) {
  attempt->variable = variable;
  ++attempt.taken_by(variable);
  return attempt;
}

}  // namespace

Partitions::Partitions(const MatchSpec& spec, StateStore& store, bool conditions_ignore_history,
                       FormulaEvaluator& measures)
    : Partitions{spec, store, conditions_ignore_history, measures, {}} {}

Partitions::Partitions(const MatchSpec& spec, StateStore& store, bool conditions_ignore_history,
                       FormulaEvaluator& measures, EntryLayout layout)
    : spec_{spec},
      automaton_{spec.variables},
      measures_{measures},
      conditions_ignore_history_{conditions_ignore_history},
      rows_back_{reach_of(spec)},
      log_{layout},
      attempts_{layout.add<Blob>()},
      table_{&store.add(std::move(layout))} {}

void Partitions::offer(Entry partition, std::string_view row, Millis time, Verdicts verdicts,
                       std::vector<Trial>& trials) {
  RowLog log{partition, log_};
  Attempts attempts = attempts_of(partition);
  // One at a time, as the timers would, so that a match's time does not depend on when watermarks come.
  while (!attempts.empty() && partition.timer() && *partition.timer() <= time)
    expire(partition, *partition.timer());
  attempts.begin(log.rows().end, time);
  log.append(row);
  for (size_t i = 0, count = attempts.size(); i < count; ++i) {
    // A complete match takes no more rows, so no condition is evaluated for it.
    trials.emplace_back(attempts[i], log, attempts[i]->complete != 0 ? Verdicts{~VariableSet{0}} : verdicts);
  }
}

void Partitions::settle(Entry partition, std::span<const Trial> trials, Millis time) {
  next_attempts_.resize(0);
  const Attempts next{next_attempts_, spec_.variables.size()};
  // Here a match does away with every attempt that is still open, so rivals may start at any row.
  bool first_takes_all = spec_.skip.kind == Skip::Kind::past_last_row && !spec_.within;
  rivals_.clear();
  for (const Trial& trial : trials) {
    const bool has_sibling = !next.empty() && next.back()->start == trial.attempt->start;
    if (has_sibling && next.back()->complete != 0) continue;
    if (!has_sibling && !first_takes_all) rivals_.clear();
    continue_attempt(trial, next);
    // A match that has to wait may later do away with some attempts and not with others.
    if (!next.empty() && next.back()->complete != 0) first_takes_all = false;
  }
  if (next.size() > max_attempts) {
    throw input_error("MATCH_RECOGNIZE has more than {} unfinished matches in one partition", max_attempts)
        .at(spec_.span)
        .hint("bound the pattern with WITHIN, or make its conditions stricter");
  }
  partition[attempts_].assign(next_attempts_.view());
  emit_certain(partition, time);
}

void Partitions::expire(Entry partition, Millis time) {
  attempts_of(partition).erase_if(
      [&](Attempt attempt) { return attempt->complete == 0 && attempt->start_time + *spec_.within <= time; });
  emit_certain(partition, time);
}

// Of the attempts that start at one row, only the first to complete counts.
void Partitions::continue_attempt(const Trial& trial, Attempts next) {
  if (trial.attempt->complete != 0) {
    next.push_back(trial.attempt);
  } else if (trial.moves.finishers != 0) {
    while (!next.empty() && next.back()->start == trial.attempt->start) next.pop_back();
    take_row(next.push_back(trial.attempt), std::countr_zero(trial.moves.finishers))->complete = 1;
  } else {
    for (VariableSet takers = trial.moves.takers; takers != 0; takers &= takers - 1) {
      if (is_redundant(take_row(next.push_back(trial.attempt), std::countr_zero(takers)))) next.pop_back();
    }
  }
}

// Dropping these keeps a long run of rows that fit `A+` from costing the square of its length.
bool Partitions::is_redundant(Attempt attempt) {
  if (!conditions_ignore_history_) return false;
  const auto position = automaton_.position_of(attempt);
  const auto place = std::ranges::lower_bound(rivals_, position);
  if (place != rivals_.end() && *place == position) return true;
  rivals_.insert(place, position);
  return false;
}

void Partitions::emit_certain(Entry partition, Millis time) {
  RowLog log{partition, log_};
  Attempts attempts = attempts_of(partition);
  RowNumber resume = 0;
  bool is_oldest = true;
  attempts.erase_if([&](Attempt attempt) {
    if (attempt->start < resume) return true;
    is_oldest = is_oldest && attempt->complete != 0;
    if (is_oldest) {
      resume = resume_after(attempt);
      measures_.add({attempt, log, std::nullopt, time});
    }
    return is_oldest;
  });

  log.forget_before((attempts.empty() ? log.rows().end : attempts[0]->start) - rows_back_);
  if (spec_.within && !attempts.empty())
    table_->set_timer(partition, attempts[0]->start_time + *spec_.within);
}

RowNumber Partitions::resume_after(Attempt match) const {
  if (spec_.skip.kind == Skip::Kind::to_next_row) return match->start + 1;
  if (spec_.skip.kind == Skip::Kind::past_last_row) return match.rows_of({}).end;

  const std::string& name = spec_.variables[spec_.skip.variable].name;
  const RowRange rows = match.rows_of(spec_.skip.variable);
  if (rows.size() == 0) {
    throw input_error("AFTER MATCH cannot skip to `{}`, which has no row in this match", name).at(spec_.span);
  }
  const RowNumber resume = spec_.skip.kind == Skip::Kind::to_first ? rows.first : rows.end - 1;
  if (resume == match->start) {
    throw input_error("AFTER MATCH cannot skip to `{}`, which is the first row of this match", name)
        .at(spec_.span);
  }
  return resume;
}

}  // namespace weir::pattern
