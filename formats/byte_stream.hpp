#pragma once

#include <functional>
#include <span>

namespace weir {

/// Fills some of `bytes` with what comes next, and tells how many: none only at the end.
using ByteStream = std::function<size_t(std::span<char> bytes)>;

}  // namespace weir
