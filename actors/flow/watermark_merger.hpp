#pragma once

#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "weir/values.hpp"

namespace weir::actors {

/// How far a stream has come in event time.
struct Progress {
  Millis watermark = start_of_time;
  bool idle = false;

  friend bool operator==(const Progress&, const Progress&) = default;
};

/// Makes one watermark of those of several lanes: a task's channels, or a reader's splits.
///
/// It follows the slowest lane that is neither idle nor ended. When only idle lanes are left it follows
/// the fastest, so that the order in which they fell idle does not matter. It never retreats.
class WatermarkMerger {
public:
  using Lane = size_t;

  /// A new lane holds the watermark back.
  Lane add_lane();
  /// Also ends the lane's idleness.
  void advance(Lane lane, Millis watermark);
  void set_idle(Lane lane);
  void end(Lane lane);

  Progress merged() const { return {watermark_, active_.empty() && !idle_.empty()}; }
  Millis watermark_of(Lane lane) const { return lanes_[lane]; }
  /// How far `lane` could take the merged watermark before another lane holds it back.
  Millis ceiling_for(Lane lane) const;
  std::optional<Lane> slowest() const;

private:
  using Ranking = std::set<std::pair<Millis, Lane>>;

  void unrank(Lane lane);
  void merge();

  std::vector<Millis> lanes_;
  Ranking active_;
  Ranking idle_;
  Millis watermark_ = start_of_time;
};

}  // namespace weir::actors
