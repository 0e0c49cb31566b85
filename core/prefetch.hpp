#pragma once

namespace weir {

/// Starts to load a cache line. GCC deletes a loop or a function that holds nothing but its own prefetches,
/// which the empty statement prevents.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

}  // namespace weir
