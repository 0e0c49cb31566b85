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

/// Unlike `std::countr_zero`, it spends nothing on the case that `bits` is zero.
inline unsigned lowest_bit(uint64_t bits) { return static_cast<unsigned>(__builtin_ctzll(bits)); }

/// One bit for each byte of a text. The bits past its end are set.
class ByteMarks {
public:
  explicit ByteMarks(const uint64_t* words) : bits_{reinterpret_cast<const char*>(words)} {}

  /// The first marked offset that is not before `from`. No branch depends on a distance of up to 120.
  size_t next(size_t from) const {
    const uint64_t near = load<uint64_t>(bits_ + (from / 8)) >> (from % 8);
    size_t byte = (from / 8) + 8;
    auto far = load<uint64_t>(bits_ + byte);
    while ((near | far) == 0) [[unlikely]]
      far = load<uint64_t>(bits_ + (byte += 8));
    const size_t if_near = -static_cast<size_t>(near != 0);
    return ((from & if_near) | ((byte * 8) & ~if_near)) + lowest_bit(near | (far & ~if_near));
  }

  /// Quicker than `next`, but gives `from` unless there is a mark in the 56 bytes or so that follow.
  size_t next_nearby(size_t from) const {
    const uint64_t near = load<uint64_t>(bits_ + (from / 8)) >> (from % 8);
    return near == 0 ? from : from + lowest_bit(near);
  }

private:
  const char* bits_;
};

/// Ascending offsets into a text. The last is the size of the text.
struct ByteOffsets {
  /// Only grows, so that it is not cleared for each text.
  std::vector<uint32_t> storage;
  size_t count = 0;

  std::span<const uint32_t> all() const { return {storage.data(), count}; }
};

struct JsonScan {
  /// Quotes, backslashes and control characters.
  std::vector<uint64_t> string_stops;
  std::vector<uint64_t> non_digits;
  ByteOffsets line_ends;
  bool valid_utf8 = true;
};

struct DelimiterScan {
  ByteOffsets found;
  bool valid_utf8 = true;
};

using Delimiters = std::array<char, 5>;

void scan_json(std::string_view text, JsonScan& scan);
void scan_delimiters(std::string_view text, Delimiters wanted, DelimiterScan& scan);

/// Needs no padding.
bool is_valid_utf8(std::string_view text);

}  // namespace weir
