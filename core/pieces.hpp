#pragma once

#include "weir/batch.hpp"

namespace weir {

/// The next `max_rows` rows from `position` on, and one more if that would part a `-U` from its `+U`.
inline Batch next_piece(const Batch& batch, RowIndex position, RowIndex max_rows) {
  const Selection& rows = batch.rows();
  const bool parts_update = rows.size() - position > max_rows &&
                            batch.kind(rows[position + max_rows - 1]) == ChangeKind::update_before &&
                            batch.kind(rows[position + max_rows]) == ChangeKind::update_after;
  return batch.slice(position, max_rows + (parts_update ? 1 : 0));
}

}  // namespace weir
