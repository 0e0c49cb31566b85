#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "weir/buffer.hpp"

namespace weir {

inline constexpr size_t text_block_size = 64;
static_assert(text_block_size <= Buffer::padding);

using BlockSearch = uint64_t(char byte, const char* block);
/// The one for this processor.
BlockSearch* best_block_search();

/// A bit for each place of `byte` in the first block of `text`, which must be padded as that of a column is.
inline uint64_t places_of(char byte, std::string_view text) {
  static BlockSearch* const search = best_block_search();
  const uint64_t within = (uint64_t{text.size() < text_block_size} << (text.size() % text_block_size)) - 1;
  return search(byte, text.data()) & within;
}

}  // namespace weir
