#pragma once

#include <bit>
#include <cstdint>

/// Tests on eight bytes of text at once. Each sets the high bit of the bytes that pass, and no other bit.
namespace weir::words {

static_assert(std::endian::native == std::endian::little, "the first byte of a word must be its lowest");

constexpr uint64_t of(char byte) { return static_cast<unsigned char>(byte) * uint64_t{0x0101010101010101}; }

inline constexpr uint64_t high_bits = of('\x80');

/// `bound` must be ASCII.
constexpr uint64_t below(uint64_t word, char bound) {
  return ~(((word | high_bits) - of(bound)) | word) & high_bits;
}
constexpr uint64_t equal_to(uint64_t word, char byte) { return below(word ^ of(byte), 1); }

}  // namespace weir::words
