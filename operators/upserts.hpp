#pragma once

#include <vector>

#include "weir/operator.hpp"

namespace weir {

/// Takes the `-U` out of a changelog of which `key` is a unique key. One whose `+U` was filtered out, or has
/// another key, becomes a delete. Has no state.
OperatorFactory make_upserts(std::vector<int> key);

}  // namespace weir
