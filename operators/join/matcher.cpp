#include "operators/join/matcher.hpp"

#include <algorithm>
#include <bit>

namespace weir {
namespace {

std::vector<Type> output_types(const JoinSpec& spec) {
  std::vector<Type> types = spec.left.types;
  if (emits_pairs(spec.kind)) types.insert(types.end(), spec.right.types.begin(), spec.right.types.end());
  return types;
}

std::vector<Column> gathered(std::span<const Column> columns, std::span<const RowIndex> rows) {
  std::vector<Column> result;
  result.reserve(columns.size());
  for (const Column& column : columns) result.push_back(column.gather(rows));
  return result;
}

}  // namespace

Matcher::Matcher(JoinSpec spec, Padding padding, RowIndex max_rows)
    : spec_{std::move(spec)},
      padding_{padding},
      max_rows_{max_rows},
      unmatched_{output_types(spec_), max_rows} {
  if (spec_.condition) condition_.emplace(std::vector{spec_.condition});
}

Selection Matcher::rows_with_keys(Port port, const Batch& batch) const {
  const std::vector<int>& key = spec_.input(port).key;
  Selection rows = batch.rows();
  for (int part = 0; part < std::ssize(key); ++part) {
    const Column& column = batch.column(key[part]);
    if (!column.may_have_nulls() || std::ranges::count(spec_.null_safe_key_parts, part) > 0) continue;
    rows = rows.filter([nulls = column.nulls()](RowIndex row) { return !nulls.is_null(row); });
  }
  return rows;
}

void Matcher::begin(Port port, const Batch& batch) {
  port_ = port;
  // The output may run behind the input in time, so the marks do not hold for it.
  batch_ = batch.with_marks({});
  matches_.assign(batch_.rows().bound(), 0);
}

RowIndex Matcher::index_of(std::string_view stored) {
  Copied& copied = copied_[hash_combine(0, std::bit_cast<uintptr_t>(stored.data())) % copied_.size()];
  if (copied.address != stored.data()) {
    copied = {stored.data(), static_cast<RowIndex>(candidates_.size())};
    candidates_.append(stored);
    candidates_.end_row();
  }
  return copied.index;
}

bool Matcher::full() const {
  if (pending_rows_ < max_rows_ && candidates_.bytes() < PackedChanges::max_bytes) return false;
  // The halves of an update stay together, unless that would flood memory.
  constexpr size_t most_rows_kept_together = 1 << 16;
  return batch_.kind(steps_.back().row) != ChangeKind::update_before ||
         pending_rows_ >= most_rows_kept_together;
}

Batch Matcher::take() {
  if (steps_.empty()) return {};
  const std::vector<Column> candidates = unpack_rows(spec_.input(opposite(port_)).types, candidates_);
  const Selection all = Selection::all(pairs_);
  // In the commonest case the pairs that pass are the output as they stand.
  const bool pairs_are_output = spec_.kind == JoinKind::inner && pending_rows_ == all.size();
  const Batch pairs = condition_ || pairs_are_output ? pair_up(candidates) : Batch{};
  const Selection passed = condition_ && !all.empty() ? condition_->matching_rows(pairs) : all;
  Batch output = pairs_are_output ? pairs.select(passed) : build(resolve(passed), candidates);
  steps_.clear();
  candidates_.clear();
  copied_ = {};
  pairs_ = 0;
  pending_rows_ = 0;
  return output;
}

Batch Matcher::pair_up(std::span<const Column> candidates) const {
  std::vector<RowIndex> rows;
  std::vector<RowIndex> partners;
  rows.reserve(pairs_);
  partners.reserve(pairs_);
  for (const Step& step : steps_) {
    if (step.copies == 0) continue;
    rows.push_back(step.row);
    partners.push_back(step.candidate);
  }
  const Batch own = batch_.gather(rows);
  return own.with_columns(
      side_by_side({own.columns().begin(), own.columns().end()}, gathered(candidates, partners)));
}

std::vector<Column> Matcher::side_by_side(std::vector<Column> own, std::vector<Column> other) const {
  own.insert(port_ == Port::left ? own.end() : own.begin(), other.begin(), other.end());
  return own;
}

Matcher::Lines Matcher::resolve(const Selection& passed) {
  Lines lines;
  RowIndex pair = 0;
  auto next_passed = passed.begin();
  for (const Step& step : steps_) {
    if (step.copies == 0) {
      if (stands_alone(matches_[step.row])) lines.add(output_kind(step.row), step.row, no_row, 1);
      continue;
    }
    if (next_passed != passed.end() && *next_passed == pair) {
      resolve_match(step, lines);
      ++next_passed;
    }
    ++pair;
  }
  return lines;
}

void Matcher::resolve_match(const Step& step, Lines& lines) {
  ++matches_[step.row];
  bool was_alone = false;
  bool is_alone = false;
  if (step.matches != nullptr && counts_matches(spec_.kind, opposite(port_))) {
    was_alone = stands_alone(*step.matches);
    *step.matches += is_retraction(batch_.kind(step.row)) ? -1 : 1;
    is_alone = stands_alone(*step.matches);
  }
  if (was_alone && !is_alone) lines.add(ChangeKind::remove, no_row, step.candidate, step.copies);
  if (emits_pairs(spec_.kind)) lines.add(output_kind(step.row), step.row, step.candidate, step.copies);
  if (is_alone && !was_alone) lines.add(ChangeKind::insert, no_row, step.candidate, step.copies);
}

bool Matcher::stands_alone(uint32_t matches) const {
  return spec_.kind == JoinKind::semi ? matches > 0 : matches == 0 && padding_ != Padding::deferred;
}

/// Where padded rows come and go in between, the halves of an update are no longer a pair.
ChangeKind Matcher::output_kind(RowIndex row) const {
  const ChangeKind kind = batch_.kind(row);
  if (spec_.kind == JoinKind::inner || !emits_pairs(spec_.kind) || padding_ == Padding::final) return kind;
  return is_retraction(kind) ? ChangeKind::remove : ChangeKind::insert;
}

void Matcher::Lines::add(ChangeKind kind, RowIndex row, RowIndex candidate, uint32_t copies) {
  for (; copies > 0; --copies) {
    rows.push_back(row);
    candidates.push_back(candidate);
    kinds.push_back(kind);
  }
}

Batch Matcher::build(Lines lines, std::span<const Column> candidates) const {
  const auto shows = [&](Port port) { return port == Port::left || emits_pairs(spec_.kind); };
  std::vector<Column> own = shows(port_) ? gathered(batch_.columns(), lines.rows) : std::vector<Column>{};
  std::vector<Column> other =
      shows(opposite(port_)) ? gathered(candidates, lines.candidates) : std::vector<Column>{};
  const Selection rows = Selection::all(static_cast<RowIndex>(lines.rows.size()));
  return {side_by_side(std::move(own), std::move(other)), rows, std::move(lines.kinds)};
}

void Matcher::add_unmatched(Port port, std::string_view row, uint32_t copies) {
  const std::string padding =
      packed_nulls(emits_pairs(spec_.kind) ? spec_.input(opposite(port)).types.size() : 0);
  const std::string_view nulls = padding;
  for (; copies > 0; --copies) {
    unmatched_.add(ChangeKind::insert, port == Port::left ? row : nulls, port == Port::left ? nulls : row);
  }
}

}  // namespace weir
