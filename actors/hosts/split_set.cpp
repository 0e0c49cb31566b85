#include "actors/hosts/split_set.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace weir::actors {
namespace {

/// Reading splits side by side lets the watermark move, but each takes a file descriptor and a buffer.
constexpr size_t most_splits_abreast = 64;
constexpr size_t most_splits_prepared = 8;

}  // namespace

SplitSet::SplitSet(const SourceNode& node, std::string name, bool leads, SourceReader& reader)
    : name_{std::move(name)}, ordered_{node.source.ordered}, leads_{leads}, reader_{reader} {
  if (node.event_time) watermarks_.emplace(*node.event_time);
}

void SplitSet::add(Splits splits) {
  more_may_follow_ = splits.more_may_follow;
  found_ += splits.splits.size();
  std::vector<std::pair<SplitWatermarks::Lane, Millis>> resumed;
  for (Split& split : splits.splits) {
    const auto lane =
        watermarks_ ? watermarks_->add(fmt::format("{} ({})", name_, printable(split.name))) : 0;
    if (const auto found = splits.watermarks.find(split.name); found != splits.watermarks.end())
      resumed.emplace_back(lane, found->second);
    unopened_.push_back(entries_.insert(entries_.end(), Entry{std::move(split), lane}));
  }
  if (watermarks_) watermarks_->resume(resumed, splits.furthest);
  if (entries_.empty()) {
    await_more_splits();
  } else if (const auto placeholder = std::exchange(placeholder_, std::nullopt)) {
    watermarks_->end(*placeholder);
  }
}

std::optional<SplitSet::Fetched> SplitSet::fetch(Millis now) {
  if (placeholder_ && leads_) watermarks_->note_silence(*placeholder_, now);
  do {
    while (!unopened_.empty() && open_.size() < open_target()) open_.push_back(open_next());
    sort_by_urgency();
    for (const Handle entry : open_) {
      std::optional<Fetched> fetched = fetch_from(entry, now);
      if (!fetched) continue;
      if (fetched->chunk.ends_split) {
        entry->reader.reset();
        std::erase(open_, entry);
      }
      return fetched;
    }
  } while (!unopened_.empty() && open_.size() < open_target());
  return std::nullopt;
}

Batch SplitSet::pass_on(Fetched fetched, Batch rows) {
  Entry& entry = *fetched.from;
  entry.split.position = std::move(fetched.chunk.position);
  --entry.chunks_on_way;
  if (watermarks_ && !rows.empty()) rows = watermarks_->stamp(entry.lane, rows);
  if (fetched.chunk.ends_split) {
    if (watermarks_) watermarks_->end(entry.lane);
    finished_.push_back(
        {.name = std::move(entry.split.name), .position = std::move(entry.split.position), .finished = true});
    entries_.erase(fetched.from);
    if (entries_.empty()) await_more_splits();
  }
  return rows;
}

Standing SplitSet::take_standing() {
  Standing standing{watermarks_ ? watermarks_->furthest() : start_of_time, std::exchange(finished_, {})};
  for (const Entry& entry : entries_) {
    standing.splits.push_back({entry.split.name, entry.split.position,
                               watermarks_ ? watermarks_->asked_by(entry.lane) : start_of_time});
  }
  return standing;
}

void SplitSet::survey(TaskMetrics& metrics) const {
  metrics.splits_found = found_;
  metrics.splits_finished = found_ - entries_.size();
  if (!watermarks_) return;
  std::vector<SplitMetrics>& splits = metrics.slowest_splits;
  splits.clear();
  for (const auto entry : open_) splits.push_back(watermarks_->metrics_of(entry->lane, entry->split.name));
  if (placeholder_ && leads_) splits.push_back(watermarks_->metrics_of(*placeholder_, "new splits"));
  std::ranges::stable_sort(splits, {}, &SplitMetrics::watermark);
  splits.resize(std::min(splits.size(), TaskMetrics::most_splits));
}

std::optional<SplitSet::Fetched> SplitSet::fetch_from(Handle entry, Millis now) {
  std::optional<Chunk> chunk = entry->reader->fetch();
  if (watermarks_) {
    if (!chunk && entry->chunks_on_way == 0 && entry->reader->caught_up()) {
      watermarks_->note_silence(entry->lane, now);
    } else {
      watermarks_->note_backlog(entry->lane);
    }
  }
  if (!chunk) {
    splits_pause_ = true;
    return std::nullopt;
  }
  ++entry->chunks_on_way;
  entry->last_turn = ++turns_;
  return Fetched{entry, std::move(*chunk)};
}

SplitSet::Handle SplitSet::open_next() {
  const Handle entry = unopened_.front();
  unopened_.pop_front();
  for (size_t i = 0; i < std::min(unopened_.size(), most_splits_prepared); ++i)
    reader_.prepare(unopened_[i]->split);
  entry->reader = reader_.open(entry->split);
  return entry;
}

size_t SplitSet::open_target() const {
  if (ordered_) return 1;
  // Splits that pause may never end, so none can wait for another.
  if (splits_pause_) return entries_.size();
  return watermarks_ ? most_splits_abreast : 1;
}

void SplitSet::sort_by_urgency() {
  std::ranges::sort(open_, {}, [this](Handle entry) {
    const Millis watermark = watermarks_ ? watermarks_->watermark_of(entry->lane) : start_of_time;
    return std::tuple{watermark, entry->last_turn, entry->lane};
  });
}

// If all readers fell idle between two rounds of discovery, another source could take the watermark past
// the rows of the next round. So the leading reader, which has a share in every round, stays active.
void SplitSet::await_more_splits() {
  if (!watermarks_ || !more_may_follow_ || placeholder_) return;
  placeholder_ = watermarks_->add_placeholder(name_);
  if (!leads_) watermarks_->set_idle(*placeholder_);
}

}  // namespace weir::actors
