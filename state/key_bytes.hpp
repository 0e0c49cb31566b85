#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "core/short_bytes.hpp"
#include "weir/values.hpp"

namespace weir {

/// The first sixteen bytes, padded with zeros, as a number. Keys whose starts differ are in their order.
inline UInt128 start_of_key(std::string_view key) {
  constexpr size_t word = sizeof(uint64_t);
  const auto word_at = [](const char* bytes) { return UInt128{__builtin_bswap64(load<uint64_t>(bytes))}; };
  if (key.size() < word) {
    std::array<char, word> padded{};
    key.copy(padded.data(), word);
    return word_at(padded.data()) << 64U;
  }
  // The second word is read early if need be, and then repeats bits of the first.
  const size_t second = std::min(word, key.size() - word);
  return (word_at(key.data()) << 64U) | (word_at(key.data() + second) << (8 * (word - second)));
}

/// `<` for sort keys, which mostly differ in their starts.
inline bool bytes_less(std::string_view left, std::string_view right) {
  const UInt128 left_start = start_of_key(left);
  const UInt128 right_start = start_of_key(right);
  return left_start != right_start ? left_start < right_start : left < right;
}

}  // namespace weir
