#pragma once

#include <span>
#include <vector>

#include "operators/over/over.hpp"

namespace weir {

/// The rows from `first` up to, and not including, `end`.
struct RowRange {
  RowIndex first = 0;
  RowIndex end = 0;

  RowIndex size() const { return end - first; }
};

/// Whole partitions, one after another and each in its order, as a dense batch.
class SortedRows {
public:
  SortedRows(const Batch& rows, std::span<const int> partition, std::vector<SortColumn> order);

  const Batch& batch() const { return batch_; }
  RowRange partition_of(RowIndex row) const { return partitions_[row]; }
  /// The rows that tie with `row`, itself included.

  /// The frame of each row. Neither end ever moves back.
  std::vector<RowRange> frames(const Frame& frame) const;
  /// A rank, a share, a bucket, LAG or LEAD, for all rows.
  Column positional(const AggregateCall& call) const;

private:
  enum class Side : uint8_t { first, end };

  std::vector<RowIndex> edges(Frame::Unit unit, std::optional<double> offset, Side side) const;
  template <class Position, class PositionOf>
  std::vector<RowIndex> range_edges(PositionOf position_of, Position offset, Side side) const;
  std::vector<RowIndex> range_edges(double offset, Side side) const;
  Column neighbours(const AggregateCall& call) const;

  std::vector<SortColumn> order_;
  Batch batch_;
  std::vector<RowRange> partitions_;
  std::vector<RowRange> peers_;
};

}  // namespace weir
