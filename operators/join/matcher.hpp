#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "expressions/evaluator.hpp"
#include "operators/join/join.hpp"
#include "state/row_codec.hpp"

namespace weir {

constexpr Port opposite(Port port) { return port == Port::left ? Port::right : Port::left; }

/// Whether a row of this input that has no match is in the output.
constexpr bool keeps_unmatched(JoinKind kind, Port port) {
  return kind != JoinKind::semi && counts_matches(kind, port);
}

/// What every join does once it has found candidates: checks the condition on many pairs at once, counts
/// matches, and builds the output.
///
/// A join calls `begin` with a batch. Then, for each row of it in order, it calls `add` for each stored row
/// of the other input, and `end_row`; it takes the output whenever the matcher is `full`, and at the end.
class Matcher {
public:
  /// When a row with no match is emitted.
  enum class Padding : uint8_t {
    /// At once, and taken back when a match arrives.
    retractable,
    /// At once, since no match can arrive later.
    final,
    /// By `add_unmatched`, when the join gives up on it.
    deferred,
  };

  struct Candidate {
    std::string_view row;
    uint32_t copies = 1;
    /// The number of distinct rows that it matches, to be kept up to date; null if this change leaves it
    /// alone.
    uint32_t* matches = nullptr;
  };

  Matcher(JoinSpec spec, Padding padding, RowIndex max_rows);

  const JoinSpec& spec() const { return spec_; }
  /// The rows whose key can equal another: all but those with a NULL in it.
  Selection rows_with_keys(Port port, const Batch& batch) const;

  void begin(Port port, const Batch& batch);
  void add(RowIndex row, const Candidate& candidate) {
    steps_.push_back({row, index_of(candidate.row), candidate.copies, candidate.matches});
    ++pairs_;
    pending_rows_ += candidate.copies;
  }
  void end_row(RowIndex row) {
    if (counts_matches(spec_.kind, port_)) steps_.push_back({row, no_row, 0, nullptr});
  }
  bool full() const;
  Batch take();
  /// Of a row of the batch, once its output is taken.
  uint32_t matches(RowIndex row) const { return matches_[row]; }

  /// Adds a stored row that will never find a match to `unmatched()`.
  void add_unmatched(Port port, std::string_view row, uint32_t copies = 1);
  PackedChanges& unmatched() { return unmatched_; }

private:
  /// A candidate for a row of the batch or, with no copies, the end of that row's candidates.
  struct Step {
    RowIndex row;
    RowIndex candidate;
    uint32_t copies;
    uint32_t* matches;
  };

  /// The output, as rows of the batch beside candidates. Either may be `no_row`.
  struct Lines {
    std::vector<RowIndex> rows;
    std::vector<RowIndex> candidates;
    std::vector<ChangeKind> kinds;

    void add(ChangeKind kind, RowIndex row, RowIndex candidate, uint32_t copies);
  };

  /// A stored row that was copied to `candidates_`. A busy key offers the same rows again and again.
  struct Copied {
    const char* address = nullptr;
    RowIndex index = 0;
  };

  RowIndex index_of(std::string_view stored);
  Batch pair_up(std::span<const Column> candidates) const;
  std::vector<Column> side_by_side(std::vector<Column> own, std::vector<Column> other) const;
  Lines resolve(const Selection& passed);
  void resolve_match(const Step& step, Lines& lines);
  ChangeKind output_kind(RowIndex row) const;
  bool stands_alone(uint32_t matches) const;
  Batch build(Lines lines, std::span<const Column> candidates) const;

  JoinSpec spec_;
  Padding padding_;
  RowIndex max_rows_;
  std::optional<Evaluator> condition_;

  Port port_ = Port::left;
  Batch batch_;
  std::vector<uint32_t> matches_;
  std::vector<Step> steps_;
  PackedRows candidates_;
  std::array<Copied, 256> copied_;
  RowIndex pairs_ = 0;
  size_t pending_rows_ = 0;
  PackedChanges unmatched_;
};

}  // namespace weir
