#pragma once

#include <vector>

#include "weir/operator.hpp"

namespace weir {

/// Repeats each row for each grouping set. After the input's columns comes a copy of each key, which is NULL
/// in the sets that leave it out, and then the number of the set: a BIGINT that counts from 1.
struct ExpandSpec {
  std::vector<int> keys;
  /// For each set, whether it has each key.
  std::vector<std::vector<bool>> sets;
};

OperatorFactory make_expand(ExpandSpec spec);

}  // namespace weir
