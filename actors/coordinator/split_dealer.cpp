#include "actors/coordinator/split_dealer.hpp"

#include <utility>

namespace weir::actors {

SplitDealer::SplitDealer(const SourceNode& node, const TaskContext& context)
    : node_{&node},
      clock_{context.clock},
      readers_{static_cast<size_t>(context.parallelism)},
      enumerator_{node.source.make_enumerator(context)} {}

void SplitDealer::resume(const checkpoints::NodeRecord& stored) {
  stored_ = stored;
  round_ = SplitEnumerator::Round::later;
  for (const checkpoints::SplitRecord& split : stored.splits) known_.insert(split.name);
}

void SplitDealer::on_checkpoint(const checkpoints::NodeRecord& stored) {
  std::vector<Split> splits;
  splits.reserve(stored.splits.size());
  for (const checkpoints::SplitRecord& split : stored.splits) splits.push_back({split.name, split.position});
  enumerator_->on_checkpoint(splits);
}

std::vector<Split> SplitDealer::discover() {
  std::vector<Split> found = enumerator_->discover(std::exchange(round_, SplitEnumerator::Round::later));
  std::erase_if(found, [this](const Split& split) { return !known_.insert(split.name).second; });
  return found;
}

std::vector<Splits> SplitDealer::deal() {
  const Source& source = node_->source;
  const size_t takers = source.ordered ? 1 : readers_;
  std::vector<Splits> shares(readers_);
  for (size_t reader = 0; reader < takers; ++reader) {
    shares[reader].more_may_follow = source.discovery_interval.has_value();
  }

  // The first reader keeps the source's time between rounds, so it must have a share in each.
  if (node_->event_time) next_reader_ = 0;
  if (const auto stored = std::exchange(stored_, std::nullopt)) {
    shares.front().furthest = stored->watermark;
    for (const checkpoints::SplitRecord& split : stored->splits) {
      if (split.finished) continue;
      Splits& share = shares[next_reader_++ % takers];
      share.splits.push_back({split.name, split.position});
      share.watermarks.emplace(split.name, split.watermark);
    }
  } else {
    for (Split& split : discover()) shares[next_reader_++ % takers].splits.push_back(std::move(split));
  }

  next_round_.reset();
  if (source.discovery_interval) next_round_ = clock_->now() + *source.discovery_interval;
  return shares;
}

}  // namespace weir::actors
