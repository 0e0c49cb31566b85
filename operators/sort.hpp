#pragma once

#include <vector>

#include "state/sort_column.hpp"
#include "weir/operator.hpp"

namespace weir {

/// Emits all rows in order at the end; ties keep the order of arrival. For input that only inserts.
OperatorFactory make_sort(std::vector<Type> types, std::vector<SortColumn> order);

struct TimeSortSpec {
  std::vector<Type> types;
  /// The event time.
  int time_column;
  /// Orders rows of the same time.
  std::vector<SortColumn> then_by;
  /// The input is routed by these columns, or to one partition if there are none.
  std::vector<int> key;
};

/// Emits rows in the order of time as the watermark passes them, and drops late ones.
OperatorFactory make_time_sort(TimeSortSpec spec);

}  // namespace weir
