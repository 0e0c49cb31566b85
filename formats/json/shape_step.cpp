#include "formats/json/shape_step.hpp"

#include <tuple>

#include "formats/json/bare_value.hpp"
#include "formats/text/byte_scan.hpp"

// Highway compiles this file once for each instruction set, by including it again.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/json/shape_step.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/byte_bits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace weir::HWY_NAMESPACE {
namespace {

using Hole = ShapeStep::Hole;

/// So many bytes are matched at once, which leaves the one after them within a buffer's padding.
constexpr size_t window = Buffer::padding - 1;

/// How far a record has matched.
struct Cursor {
  const char* at;
  uint32_t record;
};

using Cursors = std::array<Cursor, RecordBlock::capacity>;

struct Breaks {
  BytePattern pattern;

  template <class Bytes>
  HWY_INLINE auto operator()(Bytes bytes, size_t offset) const {
    const Bytes flipped = hn::Xor(bytes, load_like(bytes, &pattern.flip[offset]));
    return hn::Gt(hn::Sub(flipped, load_like(bytes, &pattern.lowest[offset])),
                  load_like(bytes, &pattern.span[offset]));
  }
};

/// How many bytes fit the pattern, up to `window`.
HWY_INLINE size_t run_length(const char* text, const Breaks& breaks) {
  return lowest_bit(bits_where<Buffer::padding>(text, breaks) | (uint64_t{1} << window));
}

/// May be a little past `limit`, if the string is not closed.
HWY_INLINE const char* end_of_string(const char* at, const char* limit) {
  static constexpr Breaks breaks{BytePattern::of_string()};
  for (size_t run = window; run == window && at < limit; at += run) run = run_length(at, breaks);
  return at;
}

/// Takes a step whose hole has another scalar than expected. Gives where it ends, or null if it does not fit.
const char* take_any_scalar(ShapeStep& step, Cursor cursor, const char* limit) {
  const size_t fixed_size = step.fixed_size - (step.hole == Hole::number ? 0 : 1);
  const char* const begin = cursor.at + fixed_size;
  if (begin >= limit || run_length(cursor.at, Breaks{step.pattern}) < fixed_size) return nullptr;
  const bool is_quoted = *begin == '"';
  std::string_view value;
  if (is_quoted) {
    const char* const end = end_of_string(begin + 1, limit);
    if (end >= limit || *end != '"') return nullptr;
    value = {begin + 1, end};
  } else {
    value = {begin, bare_value_size({begin, limit})};
    if (value.empty() || (step.column != nullptr && step.column->type().is_integer() && is_fractional(value)))
      return nullptr;
  }
  if (step.column != nullptr) {
    const bool is_null = *begin == 'n';
    step.may_have_nulls |= is_null;
    step.values[cursor.record] = {is_null ? nullptr : value.data(), static_cast<uint32_t>(value.size()),
                                  cursor.record};
  }
  return begin + value.size() + (is_quoted ? 2 : 0);
}

/// Moves the cursors past a step, and gives those that it fits. A cursor that strays past its own record
/// never matches, so it is enough to keep it before the `limit` of the text.
template <Hole hole, bool keeps_values>
[[gnu::noinline]] std::span<Cursor> pass_hole(ShapeStep& step, std::span<Cursor> cursors, const char* limit) {
  constexpr size_t quote = hole == Hole::number ? 0 : 1;
  const Breaks breaks{step.pattern};
  const auto [fixed_size, follower, values] = std::tuple{step.fixed_size, step.follower, step.values.data()};
  Cursors misfits;
  Cursor* misfit = misfits.data();
  Cursor* kept = cursors.data();
  for (const Cursor& cursor : cursors) {
    const char* const at = cursor.at;
    const uint32_t record = cursor.record;
    const size_t run = run_length(at, breaks);
    // A run that has ended stays where it is, so no branch depends on whether it has.
    const char* const end = hole == Hole::long_string ? end_of_string(at + run, limit) : at + run;
    const size_t size = end - at - fixed_size;
    const size_t most_digits = at[fixed_size] == '0' ? 1 : window;
    const bool fits = hole == Hole::number ? size - 1 < most_digits : run >= fixed_size;
    if (HWY_UNLIKELY(!fits || end >= limit || *end != follower)) {
      *misfit++ = {at, record};
      continue;
    }
    if constexpr (keeps_values) {
      values[record].data = at + fixed_size;
      values[record].size = static_cast<uint32_t>(size);
    }
    *kept++ = {end + quote, record};
  }
  for (const Cursor cursor : std::span{misfits.data(), misfit}) {
    if (const char* const end = take_any_scalar(step, cursor, limit)) *kept++ = {end, cursor.record};
  }
  return {cursors.data(), kept};
}

template <Hole hole>
std::span<Cursor> pass_hole(ShapeStep& step, std::span<Cursor> cursors, const char* limit) {
  step.may_have_nulls = false;
  return step.column != nullptr ? pass_hole<hole, true>(step, cursors, limit)
                                : pass_hole<hole, false>(step, cursors, limit);
}

std::span<Cursor> pass_fixed(const ShapeStep& step, std::span<Cursor> cursors, const char* limit) {
  const Breaks breaks{step.pattern};
  const size_t size = step.fixed_size;
  Cursor* kept = cursors.data();
  for (const auto [at, record] : cursors) {
    if (HWY_LIKELY(run_length(at, breaks) >= size && at + size <= limit)) *kept++ = {at + size, record};
  }
  return {cursors.data(), kept};
}

void match_steps(std::span<ShapeStep> steps, const RecordBlock& block, std::span<const uint32_t> candidates,
                 uint8_t* owners, uint8_t owner) {
  const char* const text = block.text.data();
  const char* const limit = text + block.text.size();
  const Extent* const records = block.records.data();
  Cursors storage;
  std::span<Cursor> cursors{storage.data(), candidates.size()};
  for (size_t i = 0; i < candidates.size(); ++i)
    storage[i] = {text + records[candidates[i]].begin, candidates[i]};
  for (ShapeStep& step : steps) {
    if (cursors.empty()) return;
    switch (step.hole) {
      case Hole::none: cursors = pass_fixed(step, cursors, limit); break;
      case Hole::number: cursors = pass_hole<Hole::number>(step, cursors, limit); break;
      case Hole::string: cursors = pass_hole<Hole::string>(step, cursors, limit); break;
      case Hole::long_string: cursors = pass_hole<Hole::long_string>(step, cursors, limit); break;
    }
  }
  for (const auto [at, record] : cursors) {
    if (HWY_LIKELY(at == text + records[record].end)) owners[record] = owner;
  }
}

}  // namespace
}  // namespace weir::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weir {

ShapeStep::ShapeStep(std::string_view fixed, Hole hole, char follower, CellColumn* column)
    : pattern{hole == Hole::number ? BytePattern::of_digits() : BytePattern::of_string()},
      fixed_size{fixed.size()},
      hole{hole},
      follower{follower},
      column{column} {
  for (size_t i = 0; i < fixed.size(); ++i) pattern.allow(i, fixed[i], fixed[i]);
  for (RowIndex row = 0; column != nullptr && row < RecordBlock::capacity; ++row)
    values.push_back({nullptr, 0, row});
}

HWY_EXPORT(match_steps);

void match_steps(std::span<ShapeStep> steps, const RecordBlock& block, std::span<const uint32_t> candidates,
                 uint8_t* owners, uint8_t owner) {
  HWY_DYNAMIC_DISPATCH(match_steps)(steps, block, candidates, owners, owner);
}

}  // namespace weir
#endif
