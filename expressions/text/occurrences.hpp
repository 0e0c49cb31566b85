#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "expressions/text/byte_places.hpp"
#include "expressions/text/characters.hpp"

namespace weir {

/// The places of a separator in a text, from the left and without overlaps. The separator must not be empty,
/// and the text must be padded as that of a column is.
class Occurrences {
public:
  Occurrences(std::string_view text, std::string_view separator) : text_{text}, separator_{separator} {}

  /// `not_found` after the last.
  [[gnu::always_inline]] size_t next() {
    if (separator_.size() == 1) return next_byte();
    const size_t found = find_text(text_, separator_, searched_);
    if (found != not_found) searched_ = found + separator_.size();
    return found;
  }

private:
  // Separators lie close together and at random, so one search for each would mostly mispredict its end.
  size_t next_byte() {
    while (pending_ == 0) {
      if (searched_ >= text_.size()) return not_found;
      pending_ = places_of(separator_.front(), {&text_[searched_], text_.size() - searched_});
      searched_ += text_block_size;
    }
    const size_t found = searched_ - text_block_size + std::countr_zero(pending_);
    pending_ &= pending_ - 1;
    return found;
  }

  std::string_view text_;
  std::string_view separator_;
  size_t searched_ = 0;
  /// A bit for each place in the last block that is yet to be given.
  uint64_t pending_ = 0;
};

}  // namespace weir
