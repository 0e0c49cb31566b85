#include "actors/hosts/split_watermarks.hpp"

#include <algorithm>

#include "actors/role.hpp"
#include "core/errors.hpp"

namespace weir::actors {
namespace {

Error null_time_error(std::string_view split) {
  return input_error("a row of {} has NULL for its event time", split)
      .hint(
          "give such rows a time with a computed column, such as COALESCE(ts, ...), and declare the "
          "WATERMARK on that");
}

}  // namespace

SplitWatermarks::Lane SplitWatermarks::add(std::string description) {
  tracks_.push_back({std::move(description)});
  return merger_.add_lane();
}

SplitWatermarks::Lane SplitWatermarks::add_placeholder(std::string description) {
  const Lane lane = add(std::move(description));
  tracks_[lane].asked = furthest_;
  merger_.advance(lane, cautious(furthest_));
  return lane;
}

void SplitWatermarks::resume(std::span<const std::pair<Lane, Millis>> asked, Millis furthest) {
  furthest_ = std::max(furthest_, furthest);
  for (const auto& [lane, watermark] : asked) {
    tracks_[lane].asked = watermark;
    furthest_ = std::max(furthest_, watermark);
    merger_.advance(lane, cautious(watermark));
  }
}

void SplitWatermarks::end(Lane lane) {
  silent_.erase(lane);
  merger_.end(lane);
}

Batch SplitWatermarks::stamp(Lane lane, const Batch& batch) {
  Track& track = tracks_[lane];
  const auto times = batch.column(rules_.time_column).view<Timestamp>();
  const auto requests = batch.column(rules_.watermark_column).view<Timestamp>();
  const Millis ceiling = merger_.ceiling_for(lane);

  std::vector<WatermarkMark> marks;
  Millis known = progress().watermark;
  Millis asked = track.asked;
  for (const RowIndex row : batch.rows()) {
    if (times.is_null(row)) throw null_time_error(track.description);
    const Millis marked_from = rules_.marks_every_rise ? start_of_time : times[row].millis;
    if (marked_from <= asked) {
      const Millis met = std::min(cautious(asked), ceiling);
      if (marked_from <= met && met > known) {
        marks.push_back({row, met});
        known = met;
      }
    }
    if (!requests.is_null(row)) asked = std::max(asked, requests[row].millis);
  }

  track.asked = asked;
  track.settled = false;
  track.idle = false;
  furthest_ = std::max(furthest_, asked);
  merger_.advance(lane, cautious(asked));

  const std::span<const Column> sent = batch.columns().first(rules_.watermark_column);
  return batch.with_columns({sent.begin(), sent.end()}).with_marks(std::move(marks));
}

void SplitWatermarks::note_silence(Lane lane, Millis now) {
  Track& track = tracks_[lane];
  if (!track.silent_since) track.silent_since = now;
  const Millis silence = now - *track.silent_since;
  const bool idle = track.idle || (rules_.idle_after && silence >= *rules_.idle_after);
  if (!track.settled && (idle || silence >= rules_.settle_after)) {
    track.settled = true;
    merger_.advance(lane, track.asked);
  }
  if (idle && !std::exchange(track.idle, true)) merger_.set_idle(lane);
  silent_.insert(lane);
}

void SplitWatermarks::note_backlog(Lane lane) {
  tracks_[lane].silent_since.reset();
  silent_.erase(lane);
}

std::optional<Millis> SplitWatermarks::deadline() const {
  std::optional<Millis> deadline;
  for (const Lane lane : silent_) {
    const Track& track = tracks_[lane];
    if (!track.settled) deadline = earlier(deadline, *track.silent_since + rules_.settle_after);
    if (!track.idle && rules_.idle_after)
      deadline = earlier(deadline, *track.silent_since + *rules_.idle_after);
  }
  return deadline;
}

std::optional<SplitTimes::Laggard> SplitWatermarks::laggard_silent_since(Millis time) const {
  const std::optional<Lane> lane = merger_.slowest();
  if (!lane) return std::nullopt;
  const Track& track = tracks_[*lane];
  if (!track.silent_since || *track.silent_since > time) return std::nullopt;
  return SplitTimes::Laggard{track.description, track.asked};
}

}  // namespace weir::actors
