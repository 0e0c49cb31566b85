#include "state/key_repeats.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/storage.hpp"

namespace weir {
namespace {

constexpr RowIndex fewest_rows = 128;
constexpr unsigned slot_bits = 12;
constexpr int skips_after_a_miss = 32;

/// The bytes of a value, whatever they mean.
struct Bits {
  uint64_t low = 0;
  uint64_t high = 0;
};

/// Those of NULL are no value's: too large for a decimal or for nanoseconds, and no empty string's padding.
template <class T>
Bits bits_at(const ColumnView<T>& values, RowIndex row) {
  if (values.is_null(row)) return {0, uint64_t{1} << 63U};
  Bits bits;
  std::memcpy(static_cast<void*>(&bits), &values[row], sizeof(T));
  return bits;
}

void for_each_view(std::span<const Column> columns, auto visit) {
  for (const Column& column : columns) {
    if (column.is_constant()) continue;
    visit_scalar(column.type().storage(), [&]<class T>(std::type_identity<T>) { visit(column.view<T>()); });
  }
}

/// Whether each row has the same key as the first of its fingerprint.
bool are_repeats(std::span<const Column> key, const Selection& rows, const RowIndex* firsts,
                 const uint32_t* positions) {
  uint64_t difference = 0;
  for_each_view(key, [&](auto values) {
    uint64_t seen = 0;
    for (const uint32_t* position = positions; const RowIndex row : rows) {
      const Bits own = bits_at(values, row);
      const Bits first = bits_at(values, firsts[*position++]);
      seen |= (own.low ^ first.low) | (own.high ^ first.high);
    }
    difference |= seen;
  });
  return difference == 0;
}

/// One word times an odd number is as good as the word.
bool is_own_fingerprint(std::span<const Column> key) {
  return key.empty() ||
         (key.size() == 1 && key[0].type().storage() == Storage::int64 && !key[0].may_have_nulls());
}

}  // namespace

Selection KeyRepeats::firsts(std::span<const Column> key, const Selection& rows) {
  const auto is_nested = [](const Column& column) { return !is_scalar(column.type().storage()); };
  if (rows.size() >= fewest_rows && std::ranges::none_of(key, is_nested) && --batches_to_skip_ < 0) {
    take_fingerprints(key, rows);
    std::vector<RowIndex> firsts = match_fingerprints(rows);
    batches_to_skip_ = firsts.size() > rows.size() / 2 ? skips_after_a_miss : 0;
    if (is_own_fingerprint(key) || are_repeats(key, rows, firsts.data(), positions_.data()))
      return Selection{std::move(firsts)};
  }
  positions_.clear();
  return rows;
}

void KeyRepeats::take_fingerprints(std::span<const Column> key, const Selection& rows) {
  fingerprints_.assign(rows.size(), 0);
  for_each_view(key, [&](auto values) {
    for (uint64_t* print = fingerprints_.data(); const RowIndex row : rows) {
      const auto [low, high] = bits_at(values, row);
      *print = (std::rotl(*print, 29) + low + std::rotl(high * 0xc2b2ae3d27d4eb4f, 31)) * 0x9e3779b97f4a7c15;
      ++print;
    }
  });
}

// No branch depends on whether a row is a repeat. The fingerprints of the firsts overwrite those that have
// been read, and every slot starts with the first row, so that none needs a mark for being empty.
std::vector<RowIndex> KeyRepeats::match_fingerprints(const Selection& rows) {
  std::vector<RowIndex> firsts(rows.size() + 1);
  firsts[0] = rows[0];
  positions_.resize(rows.size());
  positions_[0] = 0;
  std::array<uint32_t, size_t{1} << slot_bits> slots{};
  uint64_t* const prints = fingerprints_.data();
  uint32_t* const positions = positions_.data();
  uint32_t count = 1;
  size_t next = 1;
  for (const RowIndex row : rows.slice(1, rows.size())) {
    const uint64_t print = prints[next];
    uint32_t& slot = slots[print >> (64 - slot_bits)];
    const uint32_t is_new = prints[slot] != print ? 1 : 0;
    positions[next++] = slot += (count - slot) & -is_new;
    prints[count] = print;
    firsts[count] = row;
    count += is_new;
  }
  firsts.resize(count);
  return firsts;
}

}  // namespace weir
