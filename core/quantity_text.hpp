#pragma once

#include <cstdint>
#include <string>

/// Quantities for people to read, to three digits or so.
namespace weir {

/// `512 B`, `1.5 MB`, in powers of 1024.
std::string size_text(uint64_t bytes);
/// `250 ms`, `1.5 h`.
std::string duration_text(double seconds);

}  // namespace weir
