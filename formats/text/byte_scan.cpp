#include "formats/text/byte_scan.hpp"

#include <simdjson.h>

// Highway compiles this file once for each instruction set, by including it again.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/text/byte_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weir::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t block_size = 64;
using Lanes = hn::CappedTag<uint8_t, block_size>;
using Bytes = hn::Vec<Lanes>;
using Matches = hn::Mask<Lanes>;

HWY_INLINE Bytes splat(char byte) { return hn::Set(Lanes{}, static_cast<uint8_t>(byte)); }

/// One bit for each byte of a block.
template <class Test>
HWY_INLINE uint64_t bits_where(const char* block, const Test& test) {
  uint64_t bits = 0;
  for (size_t i = 0; i < block_size; i += hn::Lanes(Lanes{})) {
    std::array<uint8_t, sizeof bits> part{};
    const Bytes bytes = hn::LoadU(Lanes{}, reinterpret_cast<const uint8_t*>(block + i));
    hn::StoreMaskBits(Lanes{}, test(bytes), part.data());
    bits |= load<uint64_t>(part.data()) << i;
  }
  return bits;
}

struct IsNotAscii {
  HWY_INLINE Matches operator()(Bytes bytes) const { return hn::TestBit(bytes, splat('\x80')); }
};

struct IsLineFeed {
  HWY_INLINE Matches operator()(Bytes bytes) const { return hn::Eq(bytes, splat('\n')); }
};

struct IsNotDigit {
  HWY_INLINE Matches operator()(Bytes bytes) const { return hn::Gt(hn::Sub(bytes, splat('0')), splat(9)); }
};

struct StopsString {
  HWY_INLINE Matches operator()(Bytes bytes) const {
    return hn::Or(hn::Lt(bytes, splat(' ')), hn::Or(hn::Eq(bytes, splat('"')), hn::Eq(bytes, splat('\\'))));
  }
};

struct IsAnyOf {
  Delimiters wanted;

  HWY_INLINE Matches operator()(Bytes bytes) const {
    const Matches first = hn::Or(hn::Eq(bytes, splat(wanted[0])), hn::Eq(bytes, splat(wanted[1])));
    const Matches second = hn::Or(hn::Eq(bytes, splat(wanted[2])), hn::Eq(bytes, splat(wanted[3])));
    return hn::Or(hn::Or(first, second), hn::Eq(bytes, splat(wanted[4])));
  }
};

/// Turns blocks of bits into offsets.
class OffsetWriter {
public:
  explicit OffsetWriter(ByteOffsets& offsets)
      : offsets_{offsets},
        next_{offsets.storage.data()},
        end_{offsets.storage.data() + offsets.storage.size()} {}

  /// Writes `Stride` offsets at a time, wanted or not, since a branch for each would often be mispredicted.
  template <int Stride>
  HWY_INLINE void add(size_t base, uint64_t bits) {
    if (HWY_UNLIKELY(end_ - next_ <= static_cast<std::ptrdiff_t>(2 * block_size))) grow();
    uint32_t* to = next_;
    next_ += std::popcount(bits);
    do {
#pragma GCC unroll 8
      for (int i = 0; i < Stride; ++i) {
        *to++ = static_cast<uint32_t>(base + lowest_bit(bits | (uint64_t{1} << 63U)));
        bits &= bits - 1;
      }
    } while (bits != 0);
  }

  /// Drops what was found in the padding.
  HWY_INLINE void finish(size_t text_size) {
    while (next_ != offsets_.storage.data() && next_[-1] >= text_size) --next_;
    add<1>(text_size, 1);
    offsets_.count = next_ - offsets_.storage.data();
  }

private:
  HWY_INLINE void grow() {
    const size_t count = next_ - offsets_.storage.data();
    offsets_.storage.resize(2 * (count + (2 * block_size)));
    next_ = offsets_.storage.data() + count;
    end_ = offsets_.storage.data() + offsets_.storage.size();
  }

  ByteOffsets& offsets_;
  uint32_t* next_;
  uint32_t* end_;
};

void mark_end(std::vector<uint64_t>& words, size_t text_size) {
  words[text_size / block_size] |= ~uint64_t{0} << (text_size % block_size);
  words[(text_size / block_size) + 1] = ~uint64_t{0};
}

void scan_json(std::string_view text, JsonScan& scan) {
  const size_t words = (text.size() / block_size) + 3;
  if (scan.string_stops.size() < words) {
    scan.string_stops.resize(words);
    scan.non_digits.resize(words);
  }
  uint64_t* string_stops = scan.string_stops.data();
  uint64_t* non_digits = scan.non_digits.data();
  OffsetWriter line_ends{scan.line_ends};
  uint64_t not_ascii = 0;
  for (size_t at = 0; at < text.size(); at += block_size) {
    const char* block = text.data() + at;
    const uint64_t stops = bits_where(block, StopsString{});
    const uint64_t others = bits_where(block, IsNotDigit{});
    not_ascii |= bits_where(block, IsNotAscii{});
    line_ends.add<1>(at, bits_where(block, IsLineFeed{}));
    *string_stops++ = stops;
    *non_digits++ = others;
  }
  line_ends.finish(text.size());
  mark_end(scan.string_stops, text.size());
  mark_end(scan.non_digits, text.size());
  scan.valid_utf8 = not_ascii == 0 || is_valid_utf8(text);
}

void scan_delimiters(std::string_view text, Delimiters wanted, DelimiterScan& scan) {
  OffsetWriter found{scan.found};
  uint64_t not_ascii = 0;
  for (size_t at = 0; at < text.size(); at += block_size) {
    not_ascii |= bits_where(text.data() + at, IsNotAscii{});
    found.add<6>(at, bits_where(text.data() + at, IsAnyOf{wanted}));
  }
  found.finish(text.size());
  scan.valid_utf8 = not_ascii == 0 || is_valid_utf8(text);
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

bool is_valid_utf8(std::string_view text) { return simdjson::validate_utf8(text); }

}  // namespace weir
#endif
