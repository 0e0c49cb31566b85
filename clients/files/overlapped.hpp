#pragma once

#include <cstddef>
#include <functional>

namespace weir {

/// Calls `work` with each index below `count`, several at a time, so that their waits for a disk or a server
/// overlap. After an error it starts no more, and throws that error once the others have ended.
void run_overlapped(size_t count, const std::function<void(size_t)>& work);

}  // namespace weir
