#include "actors/coordinator/split_dealer.hpp"

#include <utility>

namespace weir::actors {

SplitDealer::SplitDealer(const SourceNode& node, const TaskContext& context)
    : node_{&node},
      clock_{context.clock},
      readers_{static_cast<size_t>(context.parallelism)},
      enumerator_{node.source.make_enumerator(context)} {}

std::vector<Splits> SplitDealer::deal() {
  const Source& source = node_->source;
  const size_t takers = source.ordered ? 1 : readers_;
  std::vector<Splits> shares(readers_);
  for (size_t reader = 0; reader < takers; ++reader) {
    shares[reader].more_may_follow = source.discovery_interval.has_value();
  }

  // The first reader keeps the source's time between rounds, so it must have a share in each.
  if (node_->event_time) next_reader_ = 0;
  for (Split& split : enumerator_->discover(std::exchange(round_, SplitEnumerator::Round::later))) {
    if (known_.insert(split.name).second) shares[next_reader_++ % takers].splits.push_back(std::move(split));
  }

  next_round_.reset();
  if (source.discovery_interval) next_round_ = clock_->now() + *source.discovery_interval;
  return shares;
}

}  // namespace weir::actors
