#pragma once

#include <array>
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

/// A short string, or a view of a long one whose bytes its column keeps alive.
class StringRef {
public:
  static constexpr size_t inline_capacity = 12;

  StringRef() = default;
  explicit StringRef(std::string_view text) : size_{static_cast<uint32_t>(text.size())} {
    const char* data = text.data();
    if (size_ >= prefix_size) std::memcpy(bytes_.data(), data, prefix_size);
    if (!is_inline()) {
      std::memcpy(&bytes_[prefix_size], static_cast<const void*>(&data), sizeof data);
    } else if (size_ >= prefix_size) {
      // Overlapping copies of a fixed size are several times faster than one of a varying size.
      copy_word(data, (size_ - prefix_size) / 2);
      copy_word(data, size_ - prefix_size);
    } else {
      for (size_t i = 0; i < size_; ++i) bytes_[i] = data[i];
    }
  }

  uint32_t size() const { return size_; }
  bool is_inline() const { return size_ <= inline_capacity; }

  /// A short string lives in this object, so the view must not outlive it.
  std::string_view view() const& {
    const char* data = bytes_.data();
    if (!is_inline()) std::memcpy(static_cast<void*>(&data), &bytes_[prefix_size], sizeof data);
    return {data, size_};
  }
  std::string_view view() const&& = delete;

  friend bool operator==(const StringRef& left, const StringRef& right) {
    // The one branch is on `right`, which is often a constant, so the processor predicts it.
    return right.is_inline() ? std::memcmp(&left, &right, sizeof left) == 0 : left.view() == right.view();
  }
  friend auto operator<=>(const StringRef& left, const StringRef& right) {
    return left.view() <=> right.view();
  }

private:
  static constexpr size_t prefix_size = 4;

  void copy_word(const char* data, size_t offset) {
    std::memcpy(&bytes_[offset], data + offset, prefix_size);
  }

  uint32_t size_ = 0;
  /// The text padded with zeros, or its first bytes and its address.
  std::array<char, inline_capacity> bytes_{};
};

/// The rows of the child columns that make up one array or map.
struct ListRef {
  RowIndex first = 0;
  RowIndex size = 0;

  RowIndex end() const { return first + size; }
};

}  // namespace weir
