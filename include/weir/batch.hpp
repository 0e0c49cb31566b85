#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "weir/change.hpp"
#include "weir/column.hpp"
#include "weir/selection.hpp"

namespace weir {

/// Says that the watermark had reached `watermark` before `row` arrived.
///
/// Watermarks travel between batches, but lateness must not depend on where batches end. So a batch
/// carries a mark before each row that is behind a watermark not yet sent. Marks ascend in both fields.
struct WatermarkMark {
  RowIndex row;
  Millis watermark;
};

/// The record that a row was read from.
struct RowOrigin {
  /// As messages name it: a file and a line, or a topic, a partition and an offset.
  std::string place;
  /// Its bytes, as they were read.
  std::string text;
};

/// Finds the record of a row. Thread-safe. Called only for rows that are dropped, so it may be slow.
using RowOrigins = std::function<RowOrigin(RowIndex)>;

/// A stretch of a changelog, as columns. Immutable; copies and selections share the data.
class Batch {
public:
  Batch() = default;
  /// `kinds` lines up with the columns. Empty, it means that every row is an insert.
  Batch(std::vector<Column> columns, Selection rows, std::vector<ChangeKind> kinds = {});

  const Selection& rows() const { return rows_; }
  RowIndex size() const { return rows_.size(); }
  bool empty() const { return rows_.empty(); }

  std::span<const Column> columns() const { return columns_ ? *columns_ : std::span<const Column>{}; }
  const Column& column(size_t index) const { return (*columns_)[index]; }
  std::vector<Column> columns_at(std::span<const int> indexes) const;

  ChangeKind kind(RowIndex row) const { return kinds_ ? (*kinds_)[row] : ChangeKind::insert; }
  /// If false, the rows may still all be inserts.
  bool insert_only() const { return kinds_ == nullptr; }

  /// A mark's row need not be selected.
  std::span<const WatermarkMark> marks() const { return marks_ ? *marks_ : std::span<const WatermarkMark>{}; }
  /// Null unless the job keeps dead letters and the rows are still those that a source read.
  const RowOrigins* origins() const { return origins_.get(); }

  /// `rows` must be a subset of `rows()`.
  Batch select(Selection rows) const;
  /// At most `size` rows, starting with the one at `position` of the selection.
  Batch slice(RowIndex position, RowIndex size) const { return select(rows_.slice(position, size)); }
  /// Other columns for the same rows, with their kinds, marks and origins.
  Batch with_columns(std::vector<Column> columns) const;
  Batch with_kinds(std::vector<ChangeKind> kinds) const;
  Batch with_marks(std::vector<WatermarkMark> marks) const;
  Batch with_origins(RowOrigins origins) const;

  /// A dense batch of `rows`, which may repeat. It keeps the origins, and the marks if they never descend.
  Batch gather(std::span<const RowIndex> rows) const;
  /// A dense copy that keeps nothing alive but its own values and their origins.
  Batch compact() const;
  /// The memory that this batch keeps alive.
  size_t retained_bytes() const;

private:
  Batch rearranged(std::vector<Column> columns, std::span<const RowIndex> rows) const;

  std::shared_ptr<const std::vector<Column>> columns_;
  Selection rows_;
  std::shared_ptr<const std::vector<ChangeKind>> kinds_;
  std::shared_ptr<const std::vector<WatermarkMark>> marks_;
  std::shared_ptr<const RowOrigins> origins_;
};

/// One dense batch with the rows of all of `batches`, of which there must be some. It has no marks
/// and no origins.
Batch concatenate(std::span<const Batch> batches);

/// Tells the watermark that each row of a batch met on arrival.
class WatermarkCursor {
public:
  /// `watermark` is the one in force before the batch.
  WatermarkCursor(const Batch& batch, Millis watermark) : marks_{batch.marks()}, watermark_{watermark} {}

  /// Rows must be asked for in ascending order.
  Millis at(RowIndex row) {
    for (; !marks_.empty() && marks_.front().row <= row; marks_ = marks_.subspan(1)) {
      watermark_ = std::max(watermark_, marks_.front().watermark);
    }
    return watermark_;
  }

private:
  std::span<const WatermarkMark> marks_;
  Millis watermark_;
};

}  // namespace weir
