#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

/// Bytes to hexadecimal digits, and digits to numbers.
namespace weir::hex {

/// A table of all 256 pairs, so that a pair is a view with no owner.
template <char FirstLetter>
inline constexpr auto pairs = [] {
  const auto digit = [](size_t value) {
    return static_cast<char>(value < 10 ? '0' + value : FirstLetter + value - 10);
  };
  std::array<char, 512> table{};
  for (size_t byte = 0; byte < 256; ++byte) {
    table[2 * byte] = digit(byte / 16);
    table[(2 * byte) + 1] = digit(byte % 16);
  }
  return table;
}();

constexpr std::string_view upper(char byte) {
  return {&pairs<'A'>[size_t{2} * static_cast<unsigned char>(byte)], 2};
}
constexpr std::string_view lower(char byte) {
  return {&pairs<'a'>[size_t{2} * static_cast<unsigned char>(byte)], 2};
}

/// The value of the first `count` characters, at most 8; nothing unless there are so many, all digits.
inline std::optional<uint32_t> parse(std::string_view text, size_t count) {
  uint32_t value = 0;
  if (text.size() < count) return std::nullopt;
  const char* end = text.data() + count;
  return std::from_chars(end - count, end, value, 16).ptr == end ? std::optional{value} : std::nullopt;
}

}  // namespace weir::hex
