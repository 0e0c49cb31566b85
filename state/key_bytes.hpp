#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "core/bytes.hpp"
#include "weir/values.hpp"

namespace weir {

/// `==` for keys, which are too short to be worth a call of `memcmp`.
inline bool same_bytes(std::string_view left, std::string_view right) {
  constexpr size_t word = sizeof(uint64_t);
  const size_t size = left.size();
  if (size != right.size()) return false;
  if (size < word || size > 4 * word) return left == right;
  const auto difference = [&](size_t offset) {
    return load<uint64_t>(&left[offset]) ^ load<uint64_t>(&right[offset]);
  };
  // Four words that overlap as needed, so that no branch depends on the size.
  const size_t last = size - word;
  return (difference(0) | difference(std::min(word, last)) | difference(std::min(2 * word, last)) |
          difference(last)) == 0;
}

/// `<` for sort keys, which mostly differ in their first words.
inline bool bytes_less(std::string_view left, std::string_view right) {
  constexpr size_t word = sizeof(uint64_t);
  if (std::min(left.size(), right.size()) < 2 * word) return left < right;
  const auto start = [](std::string_view key) {
    return (UInt128{__builtin_bswap64(load<uint64_t>(key.data()))} << 64U) |
           __builtin_bswap64(load<uint64_t>(&key[word]));
  };
  return start(left) != start(right) ? start(left) < start(right) : left < right;
}

}  // namespace weir
