#include "operators/over/stream_functions.hpp"

#include <cmath>
#include <utility>

#include "core/bytes.hpp"
#include "expressions/aggregates/outputs.hpp"
#include "operators/over/framed_calls.hpp"
#include "state/blob_queue.hpp"

namespace weir {
namespace {

/// Aggregates over a frame that ends at the current row. If it has a start, each partition keeps a queue of
/// the rows in it, as a time and the packed arguments, to take each back when it leaves.
class MovingFrame final : public StreamFunction {
public:
  MovingFrame(FramedCalls calls, EntryLayout& layout)
      : calls_{std::move(calls)},
        aggregator_{calls_.aggregates, layout},
        queue_{layout.add<Blob>()},
        reach_{static_cast<int64_t>(-calls_.frame.start.value_or(0))} {}

  void compute(const Batch& batch, std::span<const RowPlace> places,
               std::span<std::optional<Column>> results) override {
    std::vector<Column> columns = batch.columns_at(calls_.columns);
    if (calls_.frame.start) packer_.pack(columns, batch.rows());
    steps_.clear();
    sources_.clear();
    leaving_.clear();
    for (RowIndex first = 0, end = 1; first < batch.size(); first = end++) {
      while (is_range() && end < batch.size() && places[end].ties) ++end;
      // Rows that tie see each other, so all enter before any reports.
      const bool alone = end == first + 1;
      for (RowIndex row = first; row < end; ++row) {
        if (calls_.frame.start) slide(places, row);
        push(places[row].partition, row, 1, alone ? action::report_after : action::none);
      }
      for (RowIndex row = first; row < end && !alone; ++row)
        push(places[row].partition, row, 0, action::report_after);
    }
    steps_.rows = Selection::all(static_cast<RowIndex>(steps_.size()));
    const Batch leaving{unpack_rows(calls_.aggregates.input, leaving_),
                        Selection::all(static_cast<RowIndex>(leaving_.size()))};
    for (size_t i = 0; i < columns.size(); ++i) {
      ColumnBuilder both{calls_.aggregates.input[i], batch.size() + leaving.size()};
      both.copy_rows(batch.rows(), columns[i]);
      both.gather(batch.size(), leaving.column(i), leaving.rows().to_vector());
      columns[i] = std::move(both).finish().gather(sources_);
    }
    calls_.place(aggregator_.run(columns, steps_), results);
  }

private:
  bool is_range() const { return calls_.frame.unit == Frame::Unit::range; }

  void push(Entry partition, RowIndex source, Weight weight, action::Set actions) {
    steps_.push(partition, weight, actions);
    sources_.push_back(source);
  }

  void slide(std::span<const RowPlace> places, RowIndex row) {
    const RowPlace& place = places[row];
    BlobQueue frame{place.partition[queue_]};
    const auto must_leave = [&] {
      if (!is_range()) return std::cmp_greater(frame.size(), reach_ + 1);
      return place.starts_anew || load<Millis>(frame.front().data()) < place.time - reach_;
    };
    // The new row goes in first, so that a queue is never emptied only to be made again.
    frame.push_back(bytes_of(place.time), packer_.rows()[row]);
    for (; frame.size() > 1 && must_leave(); frame.pop_front()) {
      push(place.partition, static_cast<RowIndex>(places.size() + leaving_.size()), -1, action::none);
      leaving_.append(frame.front().substr(sizeof(Millis)));
      leaving_.end_row();
    }
  }

  FramedCalls calls_;
  Aggregator aggregator_;
  Slot<Blob> queue_;
  int64_t reach_;
  RowPacker packer_;
  Steps steps_;
  /// The row of each step, counting on from the batch into the rows that leave.
  std::vector<RowIndex> sources_;
  PackedRows leaving_;
};

/// ROW_NUMBER, RANK or DENSE_RANK.
class Ranking final : public StreamFunction {
public:
  Ranking(const AggregateCall& call, size_t position, EntryLayout& layout)
      : type_{call.type},
        reported_{call.name == "RANK"         ? &Ranks::rank
                  : call.name == "DENSE_RANK" ? &Ranks::dense_rank
                                              : &Ranks::rows},
        position_{position},
        ranks_{layout.add<Ranks>()} {}

  void compute(const Batch& batch, std::span<const RowPlace> places,
               std::span<std::optional<Column>> results) override {
    ScalarOutput<int64_t> out{type_, batch.size()};
    for (const RowPlace& place : places) {
      Ranks& ranks = place.partition[ranks_];
      if (++ranks.rows == 1 || ranks.time != place.time)
        ranks = {ranks.rows, ranks.rows, ranks.dense_rank + 1, place.time};
      out.push(ranks.*reported_);
    }
    results[position_] = std::move(out).finish();
  }

private:
  struct Ranks {
    int64_t rows;
    int64_t rank;
    int64_t dense_rank;
    Millis time;
  };

  Type type_;
  int64_t Ranks::* reported_;
  size_t position_;
  Slot<Ranks> ranks_;
};

class Lag final : public StreamFunction {
public:
  Lag(AggregateCall call, size_t position, EntryLayout& layout)
      : call_{std::move(call)}, position_{position}, recent_{layout.add<Blob>()} {}

  void compute(const Batch& batch, std::span<const RowPlace> places,
               std::span<std::optional<Column>> results) override {
    const PackedRows& values = values_.pack({&batch.column(call_.arguments[0]), 1}, batch.rows());
    const PackedRows& defaults = defaults_.pack({&batch.column(call_.arguments[1]), 1}, batch.rows());
    const auto offset = static_cast<size_t>(std::abs(call_.parameters.front()));
    PackedOutput out{call_.type, batch.size()};
    for (size_t row = 0; row < places.size(); ++row) {
      BlobQueue recent{places[row].partition[recent_]};
      recent.push_back(values[row]);
      const bool reaches_back = recent.size() > offset;
      out.push(reaches_back ? recent.front() : defaults[row]);
      if (reaches_back) recent.pop_front();
    }
    results[position_] = std::move(out).finish();
  }

private:
  AggregateCall call_;
  size_t position_;
  Slot<Blob> recent_;
  RowPacker values_;
  RowPacker defaults_;
};

}  // namespace

std::vector<std::unique_ptr<StreamFunction>> make_stream_functions(const OverSpec& spec,
                                                                   EntryLayout& layout) {
  std::vector<std::unique_ptr<StreamFunction>> functions;
  for (FramedCalls& calls : group_by_frame(spec))
    functions.push_back(std::make_unique<MovingFrame>(std::move(calls), layout));
  for (size_t position = 0; position < spec.calls.size(); ++position) {
    const AggregateCall& call = spec.calls[position].call;
    if (!is_positional(call)) continue;
    if (call.arguments.empty()) {
      functions.push_back(std::make_unique<Ranking>(call, position, layout));
    } else {
      functions.push_back(std::make_unique<Lag>(call, position, layout));
    }
  }
  return functions;
}

}  // namespace weir
