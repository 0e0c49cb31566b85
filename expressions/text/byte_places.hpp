#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace weir {

inline constexpr size_t shortest_block = 16;
inline constexpr size_t longest_block = 64;

/// A bit for each place of `byte` in `block`, whose size must lie between the two above.
uint64_t places_of(char byte, std::string_view block);

}  // namespace weir
