#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "actors/flow/watermark_merger.hpp"
#include "actors/messages.hpp"
#include "weir/topology.hpp"

namespace weir::actors {

/// The event time of one source reader: a watermark for each split, advanced row by row.
class SplitWatermarks {
public:
  using Lane = WatermarkMerger::Lane;

  explicit SplitWatermarks(EventTime rules) : rules_{rules} {}

  /// The split holds the watermark back from now on. Messages call it `description`.
  Lane add(std::string description);
  /// Adds a lane that stands for splits yet to be found, and goes on from where the ended ones got to.
  Lane add_placeholder(std::string description);
  /// Gives back what `asked_by` and `furthest` were. All lanes must have been added, since time never
  /// retreats.
  void resume(std::span<const std::pair<Lane, Millis>> asked, Millis furthest);
  void set_idle(Lane lane) { merger_.set_idle(lane); }
  void end(Lane lane);

  /// Advances the lane over the rows of `batch`, and returns them with their marks and without the
  /// watermark column.
  Batch stamp(Lane lane, const Batch& batch);
  /// The split was asked for rows at `now`, and has none anywhere: not unread, not being decoded.
  void note_silence(Lane lane, Millis now);
  void note_backlog(Lane lane);

  Progress progress() const { return merger_.merged(); }
  Millis watermark_of(Lane lane) const { return merger_.watermark_of(lane); }
  Millis asked_by(Lane lane) const { return tracks_[lane].asked; }
  SplitMetrics metrics_of(Lane lane, std::string name) const {
    return {std::move(name), watermark_of(lane), tracks_[lane].silent_since, tracks_[lane].idle};
  }
  /// When `note_silence` will next make a difference.
  std::optional<Millis> deadline() const;

  /// The highest watermark that any row has asked for.
  Millis furthest() const { return furthest_; }
  /// The split that holds the watermark back, if it has been silent since `time` or longer.
  std::optional<SplitTimes::Laggard> laggard_silent_since(Millis time) const;

private:
  struct Track {
    std::string description;
    /// The highest watermark that its rows have asked for.
    Millis asked = start_of_time;
    std::optional<Millis> silent_since;
    bool settled = false;
    bool idle = false;
  };

  /// More rows may share the latest time, so the watermark stays just short of it.
  Millis cautious(Millis asked) const { return rules_.exact || asked == start_of_time ? asked : asked - 1; }

  EventTime rules_;
  std::vector<Track> tracks_;
  std::set<Lane> silent_;
  WatermarkMerger merger_;
  Millis furthest_ = start_of_time;
};

}  // namespace weir::actors
