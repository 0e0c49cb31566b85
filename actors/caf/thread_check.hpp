#pragma once

#include <cstddef>

namespace weir::actors {

/// Throws unless the system lets so many more threads start. CAF cannot take back an actor whose thread
/// failed to start, and its actor system would wait for that one for ever.
void require_threads(size_t count);

}  // namespace weir::actors
