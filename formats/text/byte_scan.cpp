#include "formats/text/byte_scan.hpp"

#include <algorithm>

// Highway compiles this file once for each instruction set, by including it again.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/text/byte_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/byte_bits-inl.hpp"
#include "core/utf8.hpp"

HWY_BEFORE_NAMESPACE();
namespace weir::HWY_NAMESPACE {
namespace {

constexpr size_t block_size = 64;
using Lanes = hn::CappedTag<uint8_t, block_size>;
using Bytes = hn::Vec<Lanes>;
using Matches = hn::Mask<Lanes>;

HWY_INLINE Bytes splat(char byte) { return hn::Set(Lanes{}, static_cast<uint8_t>(byte)); }

/// Notes any backslash on the way.
struct IsLineFeed {
  Bytes nearest_backslash;

  HWY_INLINE Matches operator()(Bytes bytes, size_t /*offset*/) {
    nearest_backslash = hn::Min(nearest_backslash, hn::Xor(bytes, splat('\\')));
    return hn::Eq(bytes, splat('\n'));
  }
};

struct IsAnyOf {
  Delimiters wanted;

  HWY_INLINE Matches operator()(Bytes bytes, size_t /*offset*/) const {
    const Matches first = hn::Or(hn::Eq(bytes, splat(wanted[0])), hn::Eq(bytes, splat(wanted[1])));
    const Matches second = hn::Or(hn::Eq(bytes, splat(wanted[2])), hn::Eq(bytes, splat(wanted[3])));
    return hn::Or(hn::Or(first, second), hn::Eq(bytes, splat(wanted[4])));
  }
};

/// Writes the offsets of a block's bits, and gives their end. It writes `Stride` at a time, wanted or not,
/// since a branch for each would often be mispredicted.
template <int Stride>
HWY_INLINE uint32_t* write_offsets(uint32_t* to, size_t base, uint64_t bits) {
  uint32_t* const end = to + std::popcount(bits);
  do {
#pragma GCC unroll 8
    for (int i = 0; i < Stride; ++i) {
      *to++ = static_cast<uint32_t>(base + lowest_bit(bits | (uint64_t{1} << 63U)));
      bits &= bits - 1;
    }
  } while (HWY_UNLIKELY(bits != 0));
  return end;
}

/// Finds the bytes that pass `test`, and tells whether the text is valid UTF-8.
template <int Stride, class Test>
HWY_INLINE bool find_all(std::string_view text, ByteOffsets& found, Test& test) {
  constexpr size_t page_size = 64 * block_size;
  Bytes seen = splat(0);
  size_t count = 0;
  for (size_t page = 0; page <= text.size(); page += page_size) {
    if (const size_t most = count + page_size + block_size; found.storage.size() < most)
      found.storage.resize(2 * most);
    uint32_t* next = found.storage.data() + count;
    const size_t end = std::min(page + page_size, text.size());
#pragma GCC unroll 2
    for (size_t at = page; at < end; at += block_size) {
      const char* block = text.data() + at;
      for (size_t i = 0; i < block_size; i += hn::Lanes(Lanes{}))
        seen = hn::Or(seen, load_like(seen, block + i));
      next = write_offsets<Stride>(next, at, bits_where<block_size>(block, test));
    }
    count = next - found.storage.data();
  }
  while (count > 0 && found.storage[count - 1] >= text.size()) --count;  // These were in the padding.
  found.storage[count] = static_cast<uint32_t>(text.size());
  found.count = count + 1;
  return hn::AllFalse(Lanes{}, hn::TestBit(seen, splat('\x80'))) || utf8::is_valid(text);
}

void scan_json(std::string_view text, JsonScan& scan) {
  IsLineFeed is_line_feed{splat(1)};
  scan.valid_utf8 = find_all<1>(text, scan.line_ends, is_line_feed);
  scan.has_backslashes = !hn::AllFalse(Lanes{}, hn::Eq(is_line_feed.nearest_backslash, splat(0)));
}

void scan_delimiters(std::string_view text, Delimiters wanted, DelimiterScan& scan) {
  IsAnyOf is_wanted{wanted};
  scan.valid_utf8 = find_all<6>(text, scan.found, is_wanted);
}

}  // namespace
}  // namespace weir::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weir {

HWY_EXPORT(scan_json);
HWY_EXPORT(scan_delimiters);

void scan_json(std::string_view text, JsonScan& scan) { HWY_DYNAMIC_DISPATCH(scan_json)(text, scan); }

void scan_delimiters(std::string_view text, Delimiters wanted, DelimiterScan& scan) {
  HWY_DYNAMIC_DISPATCH(scan_delimiters)(text, wanted, scan);
}

}  // namespace weir
#endif
