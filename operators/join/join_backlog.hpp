#pragma once

#include <vector>

#include "state/keyed_state.hpp"
#include "weir/operator.hpp"

namespace weir {

/// Rows of one input of a join that are not yet stored under their keys.
///
/// Where the other input sends only the results of windows, most rows pass their last chance without being
/// asked for. It costs far less to read through them a few times than to file each away and find it again.
class JoinBacklog {
public:
  JoinBacklog(const TaskContext& context, std::vector<Type> types);

  /// `keys` are those of the batch's rows.
  void add(const Batch& batch, const Keys& keys, int time_column);
  /// Gives up the rows that may have one of `keys`, and those that have been read through often enough.
  /// They come in the order in which they were added. It is done with `keys` by the first batch.
  Output take(const Keys& keys);
  /// Forgets rows whose times are before `time`, though not all of them.
  void forget_before(Millis time);
  bool empty() const { return blocks_->size() == 0; }

private:
  Slot<Blob> rows_;
  Slot<uint8_t> readings_;
  /// Each holds a batch, and has the latest time in it as its timer. Its key is that time, since the blocks
  /// of one key merge when a job resumes, and the batch's number.
  KeyedState* blocks_;
  int64_t batches_ = 0;
  RowPacker packer_{Packing::tight};
  PackedChanges taken_;
};

}  // namespace weir
