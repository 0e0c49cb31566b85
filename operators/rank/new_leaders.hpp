#pragma once

#include "operators/rank/rank.hpp"

namespace weir {

/// A Top-1 of inserts whose `-U` nobody needs. Its output is then just the input rows that take the lead,
/// so it stores no row, only what the next must beat.
OperatorFactory make_new_leaders(RankSpec spec);

}  // namespace weir
