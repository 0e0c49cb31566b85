#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/settings.hpp"
#include "expressions/aggregates/aggregate_call.hpp"
#include "expressions/expr.hpp"
#include "weir/operator.hpp"

namespace weir::pattern {

/// A position in the pattern. Unset, it stands for all variables together.
using VariableRef = std::optional<int>;

/// One of the rows that a variable has taken, or a row shortly before it.
struct RowPick {
  VariableRef variable;
  /// FIRST rather than LAST.
  bool from_first = false;
  /// Counts among the variable's rows.
  int64_t offset = 0;
  /// PREV: then counts back among all rows of the partition.
  int64_t back = 0;

  friend bool operator==(const RowPick&, const RowPick&) = default;
};

/// NULL if there is no such row.
struct Lookup {
  RowPick row;
  int column;

  friend bool operator==(const Lookup&, const Lookup&) = default;
};

/// An aggregate of the rows that a variable has taken.
struct Summary {
  VariableRef variable;
  /// Over one input row. The call's own arguments count through these.
  std::vector<ExprPtr> arguments;
  AggregateCall call;
};

/// The time at which the match became certain.
struct MatchTime {
  Type type;
};

using Term = std::variant<Lookup, Summary, MatchTime>;

/// Expressions over a match, or over as much of one as there is so far. Their column `i` is `terms[i]`.
struct Formula {
  std::vector<Term> terms;
  std::vector<ExprPtr> exprs;
};

struct Variable {
  std::string name;
  int64_t min_rows = 1;
  /// Unset: no limit.
  std::optional<int64_t> max_rows = 1;
  /// A row that fits a greedy variable is not offered to the next, even if this one has all it may take.
  bool greedy = false;
  /// It sees the row under test as this variable's last. With no expression, every row fits.
  Formula condition;
};

/// AFTER MATCH SKIP: where the next match may start at the earliest.
struct Skip {
  enum class Kind : uint8_t { to_next_row, past_last_row, to_first, to_last };

  Kind kind = Kind::to_next_row;
  /// Of `to_first` and `to_last`.
  int variable = 0;
};

inline constexpr size_t max_variables = 64;
/// For each partition. Every row costs time in proportion to the attempts that it meets.
inline constexpr size_t max_attempts = 10'000;

struct MatchSpec {
  std::vector<Type> input;
  /// PARTITION BY. The input is routed by these columns.
  std::vector<int> key;
  /// The input must ascend in this timestamp, and hold no late rows. Unset: processing time.
  std::optional<int> time_column;
  /// In the order in which they take rows. One must need a row, and none from the last such on is greedy.
  std::vector<Variable> variables;
  /// A match must take less than this from its first row to its last.
  std::optional<Millis> within;
  Skip skip;
  /// The output's columns.
  Formula measures;
  Overflow overflow = Overflow::error;
  Span span;
};

/// Emits one row for each match.
OperatorFactory make_match_recognize(MatchSpec spec);

}  // namespace weir::pattern
