#pragma once

#include <array>
#include <cstddef>
#include <string_view>

/// The two hexadecimal digits of a byte.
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

}  // namespace weir::hex
