#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "state/packed_rows.hpp"
#include "state/sort_column.hpp"
#include "weir/batch.hpp"

/// Sort keys: byte strings that order as the values they were made from. No key is the start of
/// another of the same types, so keys can be laid end to end.
namespace weir {

class SortKeyPacker {
public:
  explicit SortKeyPacker(std::vector<SortColumn> order) : order_{std::move(order)} {}

  /// The result's row `i` is the key of the row `rows[i]`. Valid until the next call.
  const PackedRows& pack(std::span<const Column> columns, const Selection& rows);
  const PackedRows& pack(const Batch& batch) { return pack(batch.columns(), batch.rows()); }

private:
  std::vector<SortColumn> order_;
  PackedRows keys_;
};

/// The indexes of `keys` in the order of the keys, ties in the order of the indexes.
std::vector<RowIndex> sorted_order(const PackedRows& keys);

/// Integers as one ascending sort key, such as a time and a sequence number.
template <size_t Count>
class IntegerKey {
public:
  template <class... Integers>
  explicit IntegerKey(Integers... parts) : words_{flip(static_cast<uint64_t>(parts))...} {}

  std::string_view view() const { return {reinterpret_cast<const char*>(words_.data()), sizeof words_}; }

  /// Reads an integer back from a key.
  static int64_t part(std::string_view key, size_t index) {
    uint64_t word = 0;
    std::memcpy(&word, key.data() + (index * sizeof word), sizeof word);
    return static_cast<int64_t>(__builtin_bswap64(word) ^ sign_bit);
  }

private:
  static constexpr uint64_t sign_bit = uint64_t{1} << 63U;
  static uint64_t flip(uint64_t value) { return __builtin_bswap64(value ^ sign_bit); }

  std::array<uint64_t, Count> words_;
};

template <class... Integers>
IntegerKey(Integers...) -> IntegerKey<sizeof...(Integers)>;

}  // namespace weir
