#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/bytes.hpp"

/// Work on a few bytes, for which a call of the C library would cost more than the work.
namespace weir {

/// Up to so many bytes are covered without a loop.
inline constexpr size_t most_short_bytes = 128;

/// Calls `visit(Word{}, offset)` for unsigned words that cover `size` bytes between them. They overlap as
/// needed, so that sizes which vary seldom take another branch. The first word comes last, which lets the
/// processor forward a store of it to a load.
template <class Visit>
[[gnu::always_inline]] inline void cover_with_words(size_t size, Visit visit) {
  using Wide = __uint128_t;
  const auto four = [&](auto word, size_t step) {
    const size_t last = size - sizeof word;
    visit(word, last);
    visit(word, std::min(2 * step, last));
    visit(word, std::min(step, last));
    visit(word, 0);
  };
  if (size > 2 * sizeof(Wide)) {
    const auto two_from = [&](size_t start) {
      const size_t offset = std::min(start, size - (2 * sizeof(Wide)));
      visit(Wide{}, offset + sizeof(Wide));
      visit(Wide{}, offset);
    };
    for (size_t start = 0; start < size; start += most_short_bytes) {
#pragma GCC unroll 4
      for (size_t quarter = 4; quarter > 0; --quarter)
        two_from(start + ((quarter - 1) * most_short_bytes / 4));
    }
  } else if (size > sizeof(Wide)) {
    visit(Wide{}, size - sizeof(Wide));
    visit(Wide{}, 0);
  } else if (size >= sizeof(uint32_t)) {
    four(uint32_t{}, sizeof(uint32_t));
  } else if (size > 0) {
    four(uint8_t{}, sizeof(uint8_t));
  }
}

/// The halves of a word, laid over each other.
constexpr uint64_t folded(__uint128_t word) {
  return static_cast<uint64_t>(word) | static_cast<uint64_t>(word >> 64U);
}

/// Gives the end of the copy.
[[gnu::always_inline]] inline char* copy_bytes(char* to, std::string_view bytes) {
  if (bytes.size() > most_short_bytes) {
    std::memcpy(to, bytes.data(), bytes.size());
  } else {
    cover_with_words(bytes.size(), [to, from = bytes.data()]<class Word>(Word, size_t offset) {
      store(to + offset, load<Word>(from + offset));
    });
  }
  return to + bytes.size();
}

[[gnu::always_inline]] inline bool same_bytes(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  if (left.size() > most_short_bytes / 4) return left == right;
  uint64_t difference = 0;
  cover_with_words(left.size(), [&]<class Word>(Word, size_t offset) {
    difference |= folded(load<Word>(left.data() + offset) ^ load<Word>(right.data() + offset));
  });
  return difference == 0;
}

}  // namespace weir
