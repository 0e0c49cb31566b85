#include "operators/aggregate/key_repeats.hpp"

#include <array>
#include <cstring>

#include "core/storage.hpp"

namespace weir {
namespace {

constexpr RowIndex fewest_rows = 128;
constexpr unsigned slot_bits = 10;
constexpr int skips_after_a_miss = 64;

/// The bytes of a value, whatever they mean.
template <class T>
UInt128 bits_of(const T& value) {
  UInt128 bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

size_t slot_of(UInt128 bits) {
  constexpr uint64_t odd = 0x9e3779b97f4a7c15;
  return ((static_cast<uint64_t>(bits) + (static_cast<uint64_t>(bits >> 64U) * odd)) * odd) >>
         (64 - slot_bits);
}

}  // namespace

bool KeyRepeats::find(std::span<const Column> key, const Selection& rows) {
  if (rows.size() < fewest_rows || key.size() > 1) return false;
  if (key.empty()) {
    firsts_ = {rows[0]};
    positions_.assign(rows.size(), 0);
    return true;
  }
  const Storage storage = key[0].type().storage();
  if (!is_scalar(storage) || key[0].may_have_nulls()) return false;
  if (batches_to_skip_ > 0) {
    --batches_to_skip_;
    return false;
  }
  visit_scalar(storage, [&]<class T>(std::type_identity<T>) { scan<T>(key[0], rows); });
  if (firsts_.size() > rows.size() / 8) batches_to_skip_ = skips_after_a_miss;
  return true;
}

// Every slot starts with the first row, so that none needs a mark for being empty.
template <class T>
void KeyRepeats::scan(const Column& key, const Selection& rows) {
  const ColumnView<T> values = key.view<T>();
  firsts_ = {rows[0]};
  positions_.resize(rows.size());
  std::array<uint32_t, size_t{1} << slot_bits> slots{};
  uint32_t* position = positions_.data();
  for (const RowIndex row : rows) {
    const UInt128 bits = bits_of(values[row]);
    uint32_t& slot = slots[slot_of(bits)];
    if (bits != bits_of(values[firsts_[slot]])) [[unlikely]] {
      slot = static_cast<uint32_t>(firsts_.size());
      firsts_.push_back(row);
    }
    *position++ = slot;
  }
}

}  // namespace weir
