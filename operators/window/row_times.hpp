#pragma once

#include <vector>

#include "operators/window/window_spec.hpp"

namespace weir {

/// Sets `readings` to the wall-clock time of each row that has one, and returns those rows. `now` is the
/// processing time.
Batch read_times(const Batch& batch, const WindowSpec& window, Millis now, std::vector<Millis>& readings);

}  // namespace weir
