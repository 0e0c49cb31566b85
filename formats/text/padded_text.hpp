#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/bytes.hpp"
#include "weir/values.hpp"

/// Shortcuts for the commonest values. They read whole words, also past the end of the text, so that no
/// branch depends on its length: the text must be followed by `Buffer::padding` readable bytes.
namespace weir::padded {

constexpr uint64_t in_each_byte(uint64_t byte) { return byte * 0x0101010101010101; }

/// The value of one to eight digits.
inline std::optional<uint64_t> parse_word(const char* text, size_t size) {
  // The shift drops what follows the digits, and leaves zeros in front of them.
  const uint64_t digits = (load<uint64_t>(text) ^ in_each_byte('0')) << (64 - (8 * size));
  if ((((digits + in_each_byte(0x80 - 10)) | digits) & in_each_byte(0x80)) != 0) return std::nullopt;
  const uint64_t pairs = ((digits * ((10U << 8U) + 1)) >> 8U) & 0x00FF00FF00FF00FF;
  const uint64_t quads = ((pairs * ((100U << 16U) + 1)) >> 16U) & 0x0000FFFF0000FFFF;
  return (quads * ((uint64_t{10'000} << 32U) + 1)) >> 32U;
}

/// The value of one to sixteen digits.
inline std::optional<uint64_t> parse_digits(std::string_view text) {
  if (text.size() - 1 < 8) return parse_word(text.data(), text.size());
  if (text.size() - 1 >= 16) return std::nullopt;
  const std::optional<uint64_t> high = parse_word(text.data(), text.size() - 8);
  const std::optional<uint64_t> low = parse_word(text.data() + text.size() - 8, 8);
  if (!high || !low) return std::nullopt;
  return (*high * 100'000'000) + *low;
}

}  // namespace weir::padded
