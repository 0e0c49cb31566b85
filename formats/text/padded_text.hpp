#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "core/bytes.hpp"
#include "weir/type.hpp"
#include "weir/values.hpp"

/// Shortcuts for the commonest values. They load and store whole words, also past the end of the text, so
/// that few branches depend on its length: it must be followed by `Buffer::padding` bytes to spare.
namespace weir::padded {

constexpr uint64_t in_each_byte(uint64_t byte) { return byte * 0x0101010101010101; }

inline constexpr uint64_t not_digits = UINT64_MAX;

/// One to eight characters as bytes from 0 to 9, if they are digits, after as many zeros as fill the word.
inline uint64_t digits_in_word(const char* text, size_t size) {
  return (load<uint64_t>(text) ^ in_each_byte('0')) << (64 - (8 * size));
}

/// Of `digits_in_word`; or `not_digits`.
constexpr uint64_t value_of_digits(uint64_t digits) {
  const bool are_digits = (((digits + in_each_byte(0x80 - 10)) | digits) & in_each_byte(0x80)) == 0;
  const uint64_t pairs = ((digits * ((10U << 8U) + 1)) >> 8U) & 0x00FF00FF00FF00FF;
  const uint64_t quads = ((pairs * ((100U << 16U) + 1)) >> 16U) & 0x0000FFFF0000FFFF;
  return are_digits ? (quads * ((uint64_t{10'000} << 32U) + 1)) >> 32U : not_digits;
}

/// The value of nine to sixteen digits, or `not_digits`.
inline uint64_t parse_long_digits(std::string_view text) {
  if (text.size() - 9 >= 8) return not_digits;
  const uint64_t high = value_of_digits(digits_in_word(text.data(), text.size() - 8));
  const uint64_t low = value_of_digits(digits_in_word(text.data() + text.size() - 8, 8));
  return high == not_digits || low == not_digits ? not_digits : (high * 100'000'000) + low;
}

/// A number below a hundred million as eight bytes from 0 to 9, the first in the lowest.
constexpr uint64_t eight_digits(uint64_t value) {
  const uint64_t quads = (value / 10'000) | ((value % 10'000) << 32U);
  const uint64_t high_pairs = ((quads * 10'486) >> 20U) & 0x0000007F0000007F;
  const uint64_t pairs = high_pairs | ((quads - (100 * high_pairs)) << 16U);
  const uint64_t tens = ((pairs * 103) >> 10U) & 0x000F000F000F000F;
  return tens | ((pairs - (10 * tens)) << 8U);
}

inline constexpr uint64_t largest_written = 9'999'999'999'999'999;

/// Gives the end of the digits.
inline char* write_digits(char* to, uint64_t value) {
  constexpr uint64_t word = 100'000'000;
  const uint64_t leading = eight_digits(value < word ? value : value / word);
  const auto zeros = static_cast<unsigned>(std::countr_zero(leading | (uint64_t{1} << 56U))) / 8;
  store(to, (leading | in_each_byte('0')) >> (8 * zeros));
  to += 8 - zeros;
  if (value < word) return to;
  store(to, eight_digits(value % word) | in_each_byte('0'));
  return to + 8;
}

/// Bytes that need care: those beyond ASCII, those below a bound, and two more.
struct UnusualBytes {
  char bound;
  char first;
  char second;
};

/// Copies `text`, and tells whether it is free of unusual bytes.
inline bool copy_if_plain(char* to, std::string_view text, UnusualBytes unusual) {
  using Bytes [[gnu::vector_size(16)]] = int8_t;
  const auto each = [](auto byte) { return Bytes{} + static_cast<int8_t>(byte); };
  const auto copy = [&](size_t at) {
    const auto bytes = load<Bytes>(text.data() + at);
    store(to + at, bytes);
    return (bytes < each(unusual.bound)) | (bytes == each(unusual.first)) | (bytes == each(unusual.second));
  };
  Bytes found{};
  size_t at = 0;
  for (; at + sizeof found < text.size(); at += sizeof found) found |= copy(at);
  found |= copy(at) & (Bytes{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} < each(text.size() - at));
  const auto halves = load<std::array<uint64_t, 2>>(&found);
  return (halves[0] | halves[1]) == 0;
}

/// Reads timestamps that are in the same minute as one whose value is known, as neighbours mostly are.
class SameMinute {
public:
  explicit SameMinute(const Type& type)
      : zone_size_{type.is(TypeKind::timestamp_ltz) ? 1U : 0U}, has_millis_{type.precision() >= 3} {}

  bool read(std::string_view text, Timestamp& time) const {
    const Millis seconds = seconds_of(text);
    if (seconds < 0 || load<UInt128>(text.data()) != minute_text_ || minute_ == start_of_time) return false;
    time = {minute_ + seconds, 0};
    return true;
  }

  void remember(std::string_view text, Timestamp time) {
    const Millis seconds = seconds_of(text);
    if (seconds < 0 || text[minute_size - 3] != ':') return;
    minute_text_ = load<UInt128>(text.data());
    minute_ = time.millis - seconds;
  }

private:
  static constexpr size_t minute_size = std::string_view{"2025-03-14 18:30"}.size();

  /// Of a text that ends in `:56` or `:56.789` after the minute, and in `Z` if it is an instant; else -1.
  Millis seconds_of(std::string_view text) const {
    const size_t size = text.size() - minute_size - zone_size_;
    if ((size != 3 && (size != 7 || !has_millis_)) || (zone_size_ != 0 && text.back() != 'Z')) return -1;
    // With these bytes taken away, the separators are zero and the digits have their values.
    const uint64_t parts =
        (load<uint64_t>(&text[minute_size]) ^ load<uint64_t>(":00.000")) & ((uint64_t{1} << (8 * size)) - 1);
    // Each byte may grow by so much before its high bit is set.
    constexpr uint64_t headroom = 0x007676767F767A7F;
    if ((((parts + headroom) | parts) & in_each_byte(0x80)) != 0) return -1;
    const uint64_t pairs = (parts * 10) + (parts >> 8U);
    const auto byte = [](uint64_t word, unsigned index) {
      return static_cast<Millis>((word >> (8 * index)) & 0xFFU);
    };
    return (byte(pairs, 1) * 1000) + (byte(pairs, 4) * 10) + byte(parts, 6);
  }

  size_t zone_size_;
  bool has_millis_;
  UInt128 minute_text_ = 0;
  Millis minute_ = start_of_time;
};

}  // namespace weir::padded
