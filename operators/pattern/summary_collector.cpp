#include "operators/pattern/summary_collector.hpp"

#include "core/bytes.hpp"

namespace weir::pattern {
namespace {

AggregatorSpec aggregator_spec(const Summary& summary, Overflow overflow) {
  AggregatorSpec spec{.calls = {summary.call}, .overflow = overflow};
  for (const ExprPtr& argument : summary.arguments) spec.input.push_back(argument->type());
  return spec;
}

}  // namespace

SummaryCollector::SummaryCollector(const Summary& summary, const MatchSpec& spec)
    : variable_{summary.variable},
      input_{spec.input},
      arguments_{summary.arguments},
      aggregator_{aggregator_spec(summary, spec.overflow), layout_} {}

void SummaryCollector::add(const RowLog& log, RowRange rows) {
  if (ranges_ == totals_.size())
    totals_.push_back(scratch_.find_or_add({bytes_of(ranges_), hash_combine(0, ranges_)}));
  const Entry total = totals_[ranges_++];
  for (RowNumber row = rows.first; row < rows.end; ++row) {
    rows_.append(log[row]);
    rows_.end_row();
    steps_.push(total, 1);
    if (rows_.bytes() >= PackedChanges::max_bytes) accumulate();
  }
}

Column SummaryCollector::take() {
  accumulate();
  const std::span<const Entry> totals = std::span{totals_}.first(std::exchange(ranges_, 0));
  Column values = aggregator_.report(totals).front();
  aggregator_.clear(totals);
  return values;
}

void SummaryCollector::accumulate() {
  if (rows_.empty()) return;
  steps_.rows = Selection::all(rows_.size());
  aggregator_.run(arguments_.evaluate({unpack_rows(input_, rows_), steps_.rows}), steps_);
  steps_.clear();
  rows_.clear();
}

}  // namespace weir::pattern
