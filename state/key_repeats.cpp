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

uint64_t fingerprint_of(Bits bits, uint64_t seed = 0) {
  return (std::rotl(seed, 29) + bits.low + std::rotl(bits.high * 0xc2b2ae3d27d4eb4f, 31)) *
         0x9e3779b97f4a7c15;
}

/// Gives the rows whose bits are new, and sets `positions`. Every slot starts with the first row, so that
/// none needs a mark for being empty.
std::vector<RowIndex> scan(const Selection& rows, auto bits_of, uint32_t* positions) {
  std::vector<RowIndex> firsts{rows[0]};
  firsts.reserve(rows.size());
  Buffer seen{rows.size() * sizeof(Bits)};
  auto* const first_bits = reinterpret_cast<Bits*>(seen.data());
  first_bits[0] = bits_of(0, rows[0]);
  std::array<uint32_t, size_t{1} << slot_bits> slots{};
  for (size_t index = 0; const RowIndex row : rows) {
    const Bits bits = bits_of(index, row);
    uint32_t& slot = slots[fingerprint_of(bits) >> (64 - slot_bits)];
    if (((first_bits[slot].low ^ bits.low) | (first_bits[slot].high ^ bits.high)) != 0) [[unlikely]] {
      slot = static_cast<uint32_t>(firsts.size());
      first_bits[slot] = bits;
      firsts.push_back(row);
    }
    positions[index++] = slot;
  }
  return firsts;
}

}  // namespace

Selection KeyRepeats::firsts(std::span<const Column> key, const Selection& rows) {
  const auto is_nested = [](const Column& column) { return !is_scalar(column.type().storage()); };
  if (rows.size() >= fewest_rows && std::ranges::none_of(key, is_nested) && --batches_to_skip_ < 0) {
    positions_.resize(rows.size());
    std::vector<Column> varying;
    std::ranges::remove_copy_if(key, std::back_inserter(varying), &Column::is_constant);
    std::vector<RowIndex> firsts =
        varying.size() == 1 ? scan_values(varying[0], rows) : scan_fingerprints(varying, rows);
    batches_to_skip_ = firsts.size() > rows.size() / 2 ? skips_after_a_miss : 0;
    if (!firsts.empty()) return Selection{std::move(firsts)};
  }
  positions_.clear();
  return rows;
}

std::vector<RowIndex> KeyRepeats::scan_values(const Column& key, const Selection& rows) {
  return visit_scalar(key.type().storage(), [&]<class T>(std::type_identity<T>) {
    const auto bits_of = [values = key.view<T>()](size_t, RowIndex row) { return bits_at(values, row); };
    return scan(rows, bits_of, positions_.data());
  });
}

std::vector<RowIndex> KeyRepeats::scan_fingerprints(std::span<const Column> key, const Selection& rows) {
  if (key.empty()) {
    std::ranges::fill(positions_, 0);
    return {rows[0]};
  }
  fingerprints_.assign(rows.size(), 0);
  for_each_view(key, [&](auto values) {
    for (uint64_t* print = fingerprints_.data(); const RowIndex row : rows) {
      *print = fingerprint_of(bits_at(values, row), *print);
      ++print;
    }
  });
  const auto bits_of = [prints = fingerprints_.data()](size_t index, RowIndex) {
    return Bits{prints[index]};
  };
  std::vector<RowIndex> firsts = scan(rows, bits_of, positions_.data());
  return are_repeats(key, rows, firsts.data(), positions_.data()) ? firsts : std::vector<RowIndex>{};
}

}  // namespace weir
