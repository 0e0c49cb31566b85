#pragma once

#include <cstddef>

namespace weir {

/// Starts to load a cache line. GCC deletes a loop or a function that holds nothing but its own prefetches,
/// which the empty statement prevents.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

/// Starts to load the first kilobytes of a stretch.
inline void prefetch_start(const char* bytes, size_t size) {
  constexpr size_t cache_line = 64;
  for (size_t offset = 0; offset < size && offset < 32 * cache_line; offset += cache_line)
    prefetch(bytes + offset);
}

}  // namespace weir
