#pragma once

#include <vector>

#include "weir/operator.hpp"

namespace weir {

/// Replaces each retraction by the oldest row left that agrees with it on `key`, or drops it if there is
/// none. The input is routed by the key.
OperatorFactory make_recall(std::vector<Type> types, std::vector<int> key);

}  // namespace weir
