#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string_view>

/// The C++ types that columns hold: see `Storage`.
namespace weir {

using RowIndex = uint32_t;
inline constexpr RowIndex no_row = std::numeric_limits<RowIndex>::max();

using Int128 = __int128_t;
using UInt128 = __uint128_t;

/// A point in time, counted from 1970, or a duration.
using Millis = int64_t;
inline constexpr Millis start_of_time = std::numeric_limits<Millis>::min();
inline constexpr Millis end_of_time = std::numeric_limits<Millis>::max();

/// A wall-clock reading counted as if it were UTC (TIMESTAMP), or an instant (TIMESTAMP_LTZ).
struct Timestamp {
  Millis millis = 0;
  /// Past `millis`: 0 to 999,999. Digits beyond the type's precision are zero.
  int64_t nanos = 0;

  friend auto operator<=>(const Timestamp&, const Timestamp&) = default;
};

/// A short string, or a view of a long one whose bytes lie in a `Buffer` that its column keeps alive.
class StringRef {
public:
  static constexpr size_t inline_capacity = 12;

  StringRef() = default;
  explicit StringRef(std::string_view text)
      : head_{static_cast<uint32_t>(text.size()) | (prefix_of(text) << 32U)}, tail_{tail_of(text)} {}

  uint32_t size() const { return static_cast<uint32_t>(head_); }
  bool is_inline() const { return size() <= inline_capacity; }

  /// A short string lives in this object, so the view must not outlive it.
  std::string_view view() const& {
    const char* own_bytes = reinterpret_cast<const char*>(this) + sizeof(uint32_t);
    return {is_inline() ? own_bytes : std::bit_cast<const char*>(tail_), size()};
  }
  std::string_view view() const&& = delete;

  friend bool operator==(const StringRef& left, const StringRef& right) {
    // The one branch is on `right`, which is often a constant, so the processor predicts it.
    if (right.is_inline()) return ((left.head_ ^ right.head_) | (left.tail_ ^ right.tail_)) == 0;
    return left.head_ == right.head_ && left.view() == right.view();
  }
  friend auto operator<=>(const StringRef& left, const StringRef& right) {
    return left.view() <=> right.view();
  }

private:
  static constexpr size_t prefix_size = 4;

  static uint64_t four_bytes_at(const char* bytes) {
    uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  static uint64_t prefix_of(std::string_view text) {
    if (text.size() >= prefix_size) return four_bytes_at(text.data());
    if (text.empty()) return 0;
    const auto byte_at = [text](size_t at) { return uint64_t{static_cast<uint8_t>(text[at])} << (8 * at); };
    return byte_at(0) | byte_at(text.size() / 2) | byte_at(text.size() - 1);
  }

  static uint64_t tail_of(std::string_view text) {
    if (text.size() > inline_capacity) return std::bit_cast<uint64_t>(text.data());
    if (text.size() < prefix_size) return 0;
    // Two reads that overlap as needed, so that no branch depends on the size.
    const size_t last = text.size() - prefix_size;
    const size_t first = last < prefix_size ? last : prefix_size;
    const uint64_t bytes = four_bytes_at(&text[first]) | (four_bytes_at(&text[last]) << (8 * (last - first)));
    return bytes >> (8 * (prefix_size - first));
  }

  // Whole words, so that a reference is made in registers: a copy would wait for smaller stores.
  /// The size, and the first bytes.
  uint64_t head_ = 0;
  /// The rest of a short text, padded with zeros, or the address of a long one.
  uint64_t tail_ = 0;
};

/// The rows of the child columns that make up one array or map.
struct ListRef {
  RowIndex first = 0;
  RowIndex size = 0;

  RowIndex end() const { return first + size; }
};

}  // namespace weir
