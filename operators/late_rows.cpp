#include "operators/late_rows.hpp"

#include "core/wording.hpp"
#include "weir/dead_letter.hpp"
#include "weir/print.hpp"

namespace weir {
namespace {

/// A row that an operator made, or that came from another node, has only its values to show.
RowOrigin origin_of(const Batch& batch, RowIndex row) {
  if (batch.origins() != nullptr) return (*batch.origins())(row);
  const auto value = [row](const Column& column) { return value_text(column, row); };
  return {.text = '(' + joined(batch.columns(), ", ", value) + ')'};
}

}  // namespace

void drop_late(const Batch& batch, std::span<const RowIndex> rows, const TaskContext& context) {
  if (rows.empty()) return;
  context.count_dropped(DropReason::late, rows.size());
  if (!context.keep_dropped) return;
  for (const RowIndex row : rows) context.keep_dropped({DropReason::late, origin_of(batch, row)});
}

Batch keep_in_time(const Batch& batch, Selection in_time, const TaskContext& context) {
  if (in_time.size() < batch.size()) drop_late(batch, batch.rows().without(in_time).to_vector(), context);
  return batch.select(std::move(in_time));
}

}  // namespace weir
