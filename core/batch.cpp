#include "weir/batch.hpp"

#include <algorithm>

#include "weir/column_builder.hpp"

namespace weir {
namespace {

template <class T>
std::shared_ptr<const std::vector<T>> share_unless_empty(std::vector<T> values) {
  return values.empty() ? nullptr : std::make_shared<const std::vector<T>>(std::move(values));
}

std::shared_ptr<const std::vector<ChangeKind>> share_unless_inserts(std::vector<ChangeKind> kinds) {
  if (std::ranges::all_of(kinds, [](ChangeKind kind) { return kind == ChangeKind::insert; })) return nullptr;
  return share_unless_empty(std::move(kinds));
}

/// Moves each mark to the first of `rows` at or after it. Marks that no row follows are not needed.
std::vector<WatermarkMark> move_marks(std::span<const WatermarkMark> marks, std::span<const RowIndex> rows) {
  std::vector<WatermarkMark> moved;
  if (marks.empty() || !std::ranges::is_sorted(rows)) return moved;
  RowIndex position = 0;
  for (const WatermarkMark& mark : marks) {
    while (position < rows.size() && rows[position] < mark.row) ++position;
    if (position == rows.size()) break;
    if (!moved.empty() && moved.back().row == position) moved.pop_back();
    moved.push_back({position, mark.watermark});
  }
  return moved;
}

}  // namespace

Batch::Batch(std::vector<Column> columns, Selection rows, std::vector<ChangeKind> kinds)
    : columns_{share_unless_empty(std::move(columns))},
      rows_{std::move(rows)},
      kinds_{share_unless_inserts(std::move(kinds))} {}

std::vector<Column> Batch::columns_at(std::span<const int> indexes) const {
  std::vector<Column> picked;
  picked.reserve(indexes.size());
  for (const int index : indexes) picked.push_back(column(index));
  return picked;
}

Batch Batch::select(Selection rows) const {
  Batch batch = *this;
  batch.rows_ = std::move(rows);
  return batch;
}

Batch Batch::with_columns(std::vector<Column> columns) const {
  Batch batch = *this;
  batch.columns_ = share_unless_empty(std::move(columns));
  return batch;
}

Batch Batch::with_kinds(std::vector<ChangeKind> kinds) const {
  Batch batch = *this;
  batch.kinds_ = share_unless_inserts(std::move(kinds));
  return batch;
}

Batch Batch::with_marks(std::vector<WatermarkMark> marks) const {
  Batch batch = *this;
  batch.marks_ = share_unless_empty(std::move(marks));
  return batch;
}

Batch Batch::with_origins(RowOrigins origins) const {
  Batch batch = *this;
  batch.origins_ = std::make_shared<const RowOrigins>(std::move(origins));
  return batch;
}

Batch Batch::rearranged(std::vector<Column> columns, std::span<const RowIndex> rows) const {
  std::vector<ChangeKind> kinds(insert_only() ? 0 : rows.size());
  for (size_t i = 0; i < kinds.size(); ++i) kinds[i] = kind(rows[i]);
  Batch batch{std::move(columns), Selection::all(static_cast<RowIndex>(rows.size())), std::move(kinds)};
  if (origins_ != nullptr) {
    batch = batch.with_origins([origins = origins_, was = std::vector(rows.begin(), rows.end())](
                                   RowIndex row) { return (*origins)(was[row]); });
  }
  return batch.with_marks(move_marks(marks(), rows));
}

Batch Batch::gather(std::span<const RowIndex> rows) const {
  std::vector<Column> gathered;
  gathered.reserve(columns().size());
  for (const Column& column : columns()) gathered.push_back(column.gather(rows));
  return rearranged(std::move(gathered), rows);
}

Batch Batch::compact() const {
  const std::vector<RowIndex> rows = rows_.to_vector();
  std::vector<Column> compacted{columns().begin(), columns().end()};
  for (Column& column : compacted) {
    if (column.is_constant()) continue;
    ColumnBuilder builder{column.type(), size()};
    builder.gather(0, column, rows, ColumnBuilder::Strings::copy);
    column = std::move(builder).finish();
  }
  return rearranged(std::move(compacted), rows);
}

size_t Batch::retained_bytes() const {
  std::vector<const Buffer*> buffers;
  for (const Column& column : columns()) column.list_buffers(buffers);
  std::ranges::sort(buffers);
  buffers.erase(std::ranges::unique(buffers).begin(), buffers.end());
  size_t bytes = (insert_only() ? 0 : kinds_->size()) + (rows_.is_range() ? 0 : size() * sizeof(RowIndex));
  for (const Buffer* buffer : buffers) bytes += buffer->size() + Buffer::padding;
  return bytes;
}

Batch concatenate(std::span<const Batch> batches) {
  RowIndex size = 0;
  for (const Batch& batch : batches) size += batch.size();
  std::vector<ColumnBuilder> builders;
  for (const Column& column : batches.front().columns()) builders.emplace_back(column.type(), size);

  std::vector<ChangeKind> kinds;
  for (const Batch& batch : batches) {
    const std::vector<RowIndex> rows = batch.rows().to_vector();
    const auto first = static_cast<RowIndex>(kinds.size());
    for (size_t i = 0; i < builders.size(); ++i) builders[i].gather(first, batch.column(i), rows);
    for (const RowIndex row : rows) kinds.push_back(batch.kind(row));
  }

  std::vector<Column> columns;
  columns.reserve(builders.size());
  for (ColumnBuilder& builder : builders) columns.push_back(std::move(builder).finish());
  return {std::move(columns), Selection::all(size), std::move(kinds)};
}

}  // namespace weir
