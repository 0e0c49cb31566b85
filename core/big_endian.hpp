#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "core/bytes.hpp"
#include "weir/values.hpp"

/// Integers in two's complement with the most significant byte first, as Java writes them.
namespace weir::big_endian {

/// Writes the lowest `size` bytes of `value`, at most 16, and returns their end.
inline char* write(char* out, Int128 value, size_t size) {
  const auto bits = static_cast<UInt128>(value);
  const std::array words{__builtin_bswap64(static_cast<uint64_t>(bits >> 64U)),
                         __builtin_bswap64(static_cast<uint64_t>(bits))};
  std::memcpy(out, bytes_of(words).substr(sizeof words - size).data(), size);
  return out + size;
}

inline void append(std::string& out, Int128 value, size_t size) {
  std::array<char, sizeof value> bytes{};
  out.append(bytes.data(), write(bytes.data(), value, size) - bytes.data());
}

/// The fewest bytes that hold `value` and its sign.
constexpr size_t shortest_size(Int128 value) {
  const auto bits = static_cast<UInt128>(value);
  size_t size = 1;
  for (UInt128 rest = (value < 0 ? ~bits : bits) >> 7U; rest != 0; rest >>= 8U) ++size;
  return size;
}

/// Of one to eight bytes.
constexpr int64_t read(std::string_view bytes) {
  uint64_t bits = 0;
  for (const char byte : bytes) bits = (bits << 8U) | static_cast<unsigned char>(byte);
  const size_t unused_bits = 64 - (8 * bytes.size());
  return static_cast<int64_t>(bits << unused_bits) >> unused_bits;
}

/// Of any number of bytes. Nothing if the value needs over 128 bits.
inline std::optional<Int128> read_wide(std::string_view bytes) {
  Int128 value = !bytes.empty() && static_cast<signed char>(bytes.front()) < 0 ? -1 : 0;
  for (const char byte : bytes) {
    if (__builtin_mul_overflow(value, 256, &value)) return std::nullopt;
    value += static_cast<unsigned char>(byte);
  }
  return value;
}

}  // namespace weir::big_endian
