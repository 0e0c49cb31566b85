#pragma once

#include <vector>

#include "state/keyed_state.hpp"
#include "weir/operator.hpp"

namespace weir {

/// Holds changes in the task's state until the watermark passes their event time.
class TimeOrderedRows {
public:
  /// `key` are the columns that the task's input is routed by.
  TimeOrderedRows(const TaskContext& context, std::vector<Type> types, int time_column, std::vector<int> key);

  void add(const Batch& batch);
  /// The changes at or before `watermark`, by time and then by arrival. Those of one time are in one batch.
  Output release(Millis watermark);

private:
  int time_column_;
  std::vector<int> key_;
  Slot<Blob> changes_;
  /// One entry per time.
  KeyedState* times_;
  RowPacker packer_{Packing::tight};
  std::vector<Hash> hashes_;
  PackedChanges released_;
};

}  // namespace weir
