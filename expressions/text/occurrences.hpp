#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

#include "expressions/text/byte_places.hpp"
#include "expressions/text/characters.hpp"

namespace weir {

/// The places of a separator in a text, from the left and without overlaps. The separator must not be empty.
class Occurrences {
public:
  Occurrences(std::string_view text, std::string_view separator) : text_{text}, separator_{separator} {}

  /// `not_found` after the last.
  [[gnu::always_inline]] size_t next() {
    if (separator_.size() == 1 && text_.size() >= shortest_block) return next_byte();
    const size_t found = find_text(text_, separator_, searched_);
    if (found != not_found) searched_ = found + separator_.size();
    return found;
  }

private:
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

  void search_block() {
    block_ = std::min(searched_, text_.size() - shortest_block);
    const std::string_view block = text_.substr(block_, longest_block);
    pending_ = places_of(separator_.front(), block) & (~uint64_t{0} << (searched_ - block_));
    searched_ = block_ + block.size();
  }

  std::string_view text_;
  std::string_view separator_;
  size_t searched_ = 0;
  size_t block_ = 0;
  /// A bit for each place in the block that is yet to be given.
  uint64_t pending_ = 0;
};

}  // namespace weir
