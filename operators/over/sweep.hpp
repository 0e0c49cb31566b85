#pragma once

#include "operators/over/over.hpp"

namespace weir {

/// `rows`, which are whole partitions, in order and with their results. Ties keep their order.
Output compute_over(OverSpec spec, Batch rows, RowIndex rows_at_a_time);

}  // namespace weir
