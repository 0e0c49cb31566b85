#pragma once

#include <array>
#include <cstdint>

/// Surrogate pairs, in which Java, JSON and SQL escape the characters beyond U+FFFF.
namespace weir::utf16 {

constexpr bool is_high(uint32_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
constexpr bool is_low(uint32_t unit) { return unit >= 0xDC00 && unit < 0xE000; }
constexpr bool is_surrogate(uint32_t unit) { return is_high(unit) || is_low(unit); }
constexpr bool needs_pair(char32_t code_point) { return code_point >= 0x10000; }

constexpr char32_t code_point_of(uint32_t high, uint32_t low) {
  return 0x10000 + ((high - 0xD800) << 10U) + (low - 0xDC00);
}

constexpr std::array<uint32_t, 2> pair_of(char32_t code_point) {
  const uint32_t bits = code_point - 0x10000;
  return {0xD800 + (bits >> 10U), 0xDC00 + (bits & 0x3FFU)};
}

}  // namespace weir::utf16
