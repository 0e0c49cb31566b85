#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"

/// Vectorised first passes over text, after which parsers step from one byte of interest to the next.
/// The text must be shorter than 4 GB, and followed by `Buffer::padding` readable bytes.
namespace weir {

static_assert(std::endian::native == std::endian::little);

/// Unlike `std::countr_zero`, it spends no branch on the case that `bits` is zero.
inline size_t lowest_bit(uint64_t bits) { return static_cast<unsigned>(__builtin_ctzll(bits)); }

/// Ascending offsets into a text. The last is the size of the text.
struct ByteOffsets {
  /// Only grows, so that it is not cleared for each text.
  std::vector<uint32_t> storage;
  size_t count = 0;

  std::span<const uint32_t> all() const { return {storage.data(), count}; }
};

struct JsonScan {
  ByteOffsets line_ends;
  bool has_backslashes = false;
  bool valid_utf8 = true;
};

struct DelimiterScan {
  ByteOffsets found;
  bool valid_utf8 = true;
};

using Delimiters = std::array<char, 5>;

void scan_json(std::string_view text, JsonScan& scan);
void scan_delimiters(std::string_view text, Delimiters wanted, DelimiterScan& scan);

}  // namespace weir
