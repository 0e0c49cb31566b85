#pragma once

#include "operators/rank/rank.hpp"

namespace weir {

/// Drops rows that can never lead, because as many earlier rows of their batch and partition beat them as
/// the rank keeps. It has no state, so it can stand before the shuffle. For input that only inserts.
OperatorFactory make_qualifier(RankSpec spec);

}  // namespace weir
