#include "operators/window/window_store.hpp"

#include "operators/aggregate/group_rows.hpp"

namespace weir {

WindowStore::WindowStore(const WindowStoreSpec& spec)
    : shape_{spec.shape}, keys_{spec.keys}, key_types_{types_at(spec.aggregates.input, spec.keys)} {}

void WindowStore::weigh(Steps& steps, const Batch& batch, Selection rows) {
  steps.rows = std::move(rows);
  steps.fill(1);
  if (batch.insert_only()) return;
  for (size_t step = 0; step < steps.size(); ++step) {
    if (is_retraction(batch.kind(steps.rows[step]))) steps.weights[step] = -1;
  }
}

ClosedWindows WindowStore::windows_of(std::span<const Entry> entries, std::vector<Column> results) const {
  ClosedWindows windows{key_columns(key_types_, entries)};
  for (Column& column : results) windows.columns.push_back(std::move(column));
  return windows;
}

}  // namespace weir
