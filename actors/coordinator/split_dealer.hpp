#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "actors/messages.hpp"
#include "weir/topology.hpp"

namespace weir::actors {

/// Owns the enumerator of one source, and deals the splits that it finds to the readers.
class SplitDealer {
public:
  /// `node` must outlive the dealer.
  SplitDealer(const SourceNode& node, const TaskContext& context);

  /// Makes the first round deal the unfinished splits of `stored`, in place of looking for any.
  void resume(const checkpoints::NodeRecord& stored);
  /// Looks for new splits, and returns each reader's share.
  std::vector<Splits> deal();
  std::optional<Millis> next_round() const { return next_round_; }
  void stop_looking() { next_round_.reset(); }
  void on_checkpoint(const checkpoints::NodeRecord& stored);

private:
  std::vector<Split> discover();

  const SourceNode* node_;
  std::shared_ptr<const Clock> clock_;
  size_t readers_;
  std::unique_ptr<SplitEnumerator> enumerator_;
  std::unordered_set<std::string> known_;
  std::optional<checkpoints::NodeRecord> stored_;
  size_t next_reader_ = 0;
  SplitEnumerator::Round round_ = SplitEnumerator::Round::first;
  std::optional<Millis> next_round_ = start_of_time;
};

}  // namespace weir::actors
