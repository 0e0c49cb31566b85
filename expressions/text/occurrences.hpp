#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

#include "core/bytes.hpp"
#include "core/words.hpp"
#include "expressions/text/characters.hpp"

namespace weir {

/// The places of a separator in a text, from the left and without overlaps. The separator must not be empty.
class Occurrences {
public:
  Occurrences(std::string_view text, std::string_view separator) : text_{text}, separator_{separator} {}

  /// `not_found` after the last.
  size_t next() {
    if (separator_.size() == 1 && text_.size() >= word_bytes) return next_byte();
    const size_t found = find_text(text_, separator_, searched_);
    if (found != not_found) searched_ = found + separator_.size();
    return found;
  }

private:
  static constexpr size_t word_bytes = sizeof(uint64_t);
  static constexpr size_t block_bytes = 64;

  // Separators lie close together and at random, so one search for each would mostly mispredict its end.
  size_t next_byte() {
    while (pending_ == 0) {
      if (searched_ == text_.size()) return not_found;
      search_block();
    }
    const size_t found = block_ + std::countr_zero(pending_);
    pending_ &= pending_ - 1;
    return found;
  }

  // Always eight words, of which the last are read early and overlap, so that no branch depends on the
  // length.
  void search_block() {
    const size_t last_word = text_.size() - word_bytes;
    block_ = std::min(searched_, last_word);
#pragma GCC unroll 8
    for (size_t offset = 0; offset < block_bytes; offset += word_bytes) {
      const size_t read = std::min(offset, last_word - block_);
      pending_ |= words::to_bits(words::equal_to(load<uint64_t>(&text_[block_ + read]), separator_.front()))
                  << read;
    }
    pending_ &= ~uint64_t{0} << (searched_ - block_);
    searched_ = std::min(block_ + block_bytes, text_.size());
  }

  std::string_view text_;
  std::string_view separator_;
  size_t searched_ = 0;
  size_t block_ = 0;
  /// A bit for each place in the block that is yet to be given.
  uint64_t pending_ = 0;
};

}  // namespace weir
