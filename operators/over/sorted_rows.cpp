#include "operators/over/sorted_rows.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "core/calendar.hpp"
#include "core/decimal.hpp"
#include "state/sort_key.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

/// For each position of `rows`, the run of those around it whose keys are equal.
std::vector<RowRange> runs_of(const PackedRows& keys, std::span<const RowIndex> rows) {
  std::vector<RowRange> runs;
  runs.reserve(rows.size());
  for (RowIndex first = 0, end = 0; first < rows.size(); first = end) {
    while (end < rows.size() && keys[rows[end]] == keys[rows[first]]) ++end;
    runs.resize(end, {first, end});
  }
  return runs;
}

template <class T, class Function>
Column tabulate(const Type& type, RowIndex size, Function function) {
  ColumnBuilder column{type, size};
  for (RowIndex row = 0; row < size; ++row) column.set<T>(row, function(row));
  return std::move(column).finish();
}

/// The first buckets take one row more than the others.
int64_t bucket_of(int64_t position, int64_t rows, int64_t buckets) {
  const int64_t small = rows / buckets;
  const int64_t large_buckets = rows % buckets;
  const int64_t in_large = large_buckets * (small + 1);
  return 1 + (position < in_large ? position / (small + 1) : large_buckets + ((position - in_large) / small));
}

}  // namespace

SortedRows::SortedRows(const Batch& rows, std::span<const int> partition, std::vector<SortColumn> order)
    : order_{std::move(order)} {
  std::vector<SortColumn> columns;
  for (const int column : partition) columns.push_back({column});
  SortKeyPacker partition_keys{columns};
  columns.insert(columns.end(), order_.begin(), order_.end());
  SortKeyPacker packer{std::move(columns)};
  const PackedRows& keys = packer.pack(rows);

  std::vector<RowIndex> sorted = sorted_order(keys);
  partitions_ = runs_of(partition_keys.pack(rows), sorted);
  peers_ = runs_of(keys, sorted);
  for (RowIndex& position : sorted) position = rows.rows()[position];
  batch_ = rows.gather(sorted);
}

std::vector<RowRange> SortedRows::frames(const Frame& frame) const {
  const std::vector<RowIndex> firsts = edges(frame.unit, frame.start, Side::first);
  const std::vector<RowIndex> ends = edges(frame.unit, frame.end, Side::end);
  std::vector<RowRange> frames(batch_.size());
  for (RowIndex row = 0; row < batch_.size(); ++row)
    frames[row] = {firsts[row], std::max(firsts[row], ends[row])};
  return frames;
}

std::vector<RowIndex> SortedRows::edges(Frame::Unit unit, std::optional<double> offset, Side side) const {
  if (unit == Frame::Unit::range && offset && *offset != 0) return range_edges(*offset, side);
  std::vector<RowIndex> edges(batch_.size());
  for (RowIndex row = 0; row < batch_.size(); ++row) {
    const RowRange range = offset && unit == Frame::Unit::range ? peers_[row] : partitions_[row];
    if (offset && unit == Frame::Unit::rows) {
      const double edge = row + *offset + (side == Side::end ? 1 : 0);
      edges[row] = static_cast<RowIndex>(std::clamp<double>(edge, range.first, range.end));
    } else {
      edges[row] = side == Side::first ? range.first : range.end;
    }
  }
  return edges;
}

/// A NULL is no distance from other NULLs, and out of reach of all values.
template <class Position, class PositionOf>
std::vector<RowIndex> SortedRows::range_edges(PositionOf position_of, Position offset, Side side) const {
  const SortColumn& order = order_.front();
  const NullsView nulls = batch_.column(order.column).nulls();
  const auto lies_before = [&](RowIndex other, RowIndex row) {
    if (nulls.is_null(other)) return order.nulls_first;
    const Position distance = (position_of(other) - position_of(row)) * (order.descending ? -1 : 1);
    return side == Side::first ? distance < offset : distance <= offset;
  };
  std::vector<RowIndex> edges(batch_.size());
  RowIndex edge = 0;
  for (RowIndex row = 0; row < batch_.size(); ++row) {
    edge = std::max(edge, partitions_[row].first);
    if (nulls.is_null(row)) edge = side == Side::first ? peers_[row].first : peers_[row].end;
    while (!nulls.is_null(row) && edge < partitions_[row].end && lies_before(edge, row)) ++edge;
    edges[row] = edge;
  }
  return edges;
}

std::vector<RowIndex> SortedRows::range_edges(double offset, Side side) const {
  const Column& column = batch_.column(order_.front().column);
  const auto whole = static_cast<Int128>(side == Side::first ? std::ceil(offset) : std::floor(offset));
  switch (column.type().storage()) {
    case Storage::float64:
      // Clamped, so that equal values are never an undefined distance apart.
      return range_edges(
          [&](RowIndex row) { return std::fmax(std::fmin(column.at<double>(row), DBL_MAX), -DBL_MAX); },
          offset, side);
    case Storage::decimal: {
      const auto scaled = decimal::from_double(offset, Type::max_decimal_precision, column.type().scale());
      return range_edges([&](RowIndex row) { return column.at<Int128>(row); },
                         scaled.value_or(decimal::powers_of_ten.back() * (offset < 0 ? -1 : 1)), side);
    }
    case Storage::timestamp:
      return range_edges(
          [times = column.view<Timestamp>()](RowIndex row) {
            return (Int128{times[row].millis} * nanos_per_milli) + times[row].nanos;
          },
          whole * nanos_per_milli, side);
    default: {
      const Int128 unit = column.type().is(TypeKind::date) ? millis_per_day : 1;
      return range_edges([&](RowIndex row) { return column.at<int64_t>(row) * unit; }, whole, side);
    }
  }
}

Column SortedRows::neighbours(const AggregateCall& call) const {
  const auto offset = static_cast<int64_t>(call.parameters.front()) * (call.name == "LAG" ? -1 : 1);
  ColumnBuilder values{call.type, batch_.size()};
  for (RowIndex row = 0; row < batch_.size(); ++row) {
    const int64_t other = row + offset;
    const bool exists =
        std::cmp_greater_equal(other, partitions_[row].first) && std::cmp_less(other, partitions_[row].end);
    values.copy_value(row, batch_.column(call.arguments[exists ? 0 : 1]),
                      exists ? static_cast<RowIndex>(other) : row);
  }
  return std::move(values).finish();
}

Column SortedRows::positional(const AggregateCall& call) const {
  if (!call.arguments.empty()) return neighbours(call);
  const auto integers = [&](auto function) { return tabulate<int64_t>(call.type, batch_.size(), function); };
  const auto shares = [&](auto function) { return tabulate<double>(call.type, batch_.size(), function); };
  const auto within = [&](RowIndex row, RowIndex other) { return int64_t{other - partitions_[row].first}; };

  if (call.name == "ROW_NUMBER") return integers([&](RowIndex row) { return within(row, row) + 1; });
  if (call.name == "RANK") return integers([&](RowIndex row) { return within(row, peers_[row].first) + 1; });
  if (call.name == "DENSE_RANK") {
    return integers([&, rank = int64_t{0}](RowIndex row) mutable {
      return rank = within(row, row) == 0 ? 1 : rank + (peers_[row].first == row ? 1 : 0);
    });
  }
  if (call.name == "NTILE") {
    return integers([&, buckets = static_cast<int64_t>(call.parameters.front())](RowIndex row) {
      return bucket_of(within(row, row), partitions_[row].size(), buckets);
    });
  }
  if (call.name == "CUME_DIST") {
    return shares([&](RowIndex row) {
      return static_cast<double>(within(row, peers_[row].end)) / partitions_[row].size();
    });
  }
  return shares([&](RowIndex row) {
    return static_cast<double>(within(row, peers_[row].first)) / std::max(partitions_[row].size() - 1, 1U);
  });
}

}  // namespace weir
