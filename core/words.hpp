#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "core/short_bytes.hpp"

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

/// Whether any byte of `text` passes `test`, which a letter must not.
bool any_of(std::string_view text, auto test) {
  uint64_t found = 0;
  cover_with_words(text.size(), [&]<class Word>(Word, size_t offset) {
    if constexpr (sizeof(Word) < sizeof found) {
      found |= test(load<Word>(&text[offset]) | (of('a') << (8 * sizeof(Word))));
    } else {
      found |= test(load<uint64_t>(&text[offset])) | test(load<uint64_t>(&text[offset + sizeof found]));
    }
  });
  return found != 0;
}

}  // namespace weir::words
