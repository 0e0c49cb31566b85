#include "operators/join/join_side.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace weir {

JoinSide::JoinSide(const JoinSpec& spec, Port port, EntryLayout& layout)
    : rows_{layout.add<Blob>()},
      growth_{layout, rows_},
      has_tallies_{spec.input(port).updating || counts_matches(spec.kind, port) || !emits_pairs(spec.kind)},
      expires_{spec.input(port).time_to_live.has_value()} {}

std::span<const JoinSide::Effect> JoinSide::store(std::span<const Entry> keys, const Batch& batch,
                                                  Millis now) {
  effects_.assign(batch.size(), Effect::presence);
  const PackedRows& rows = packer_.pack(batch);
  if (!has_tallies_) {
    enqueue(keys, rows, now);
    return effects_;
  }
  for (size_t i = 0; i < keys.size(); ++i)
    effects_[i] = tally(keys[i], batch.kind(batch.rows()[i]), rows[i], now);
  return effects_;
}

/// Each queue grows once for all its new rows.
void JoinSide::enqueue(std::span<const Entry> keys, const PackedRows& rows, Millis now) const {
  for (size_t i = 0; i < keys.size(); ++i)
    growth_.want(keys[i], BlobQueue::room_for(sizeof now + rows[i].size()));
  growth_.reserve(keys, BlobQueue::header_bytes());
  for (size_t i = 0; i < keys.size(); ++i) BlobQueue{keys[i][rows_]}.push_back(bytes_of(now), rows[i]);
}

JoinSide::Effect JoinSide::tally(Entry key, ChangeKind kind, std::string_view row, Millis now) const {
  if (!is_retraction(kind)) {
    auto& tally = tallies(key).find_or_add(row).value<Tally>();
    tally.written = now;
    return ++tally.copies == 1 ? Effect::presence : Effect::copies;
  }
  const BlobMap::Item stored = tallies(key).find(row);
  // What an expired row was joined with is still in the output, and must be retracted.
  if (!stored) return expires_ ? Effect::copies : Effect::none;
  if (--stored.value<Tally>().copies > 0) return Effect::copies;
  tallies(key).erase(stored);
  return Effect::presence;
}

void JoinSide::set_matches(Entry key, size_t position, uint32_t matches) const {
  if (const BlobMap::Item stored = tallies(key).find(packer_.rows()[position]))
    stored.value<Tally>().matches = matches;
}

std::optional<Millis> JoinSide::forget_until(Entry key, Millis time) const {
  if (!has_tallies_) {
    BlobQueue queue{key[rows_]};
    while (!queue.empty() && load<Millis>(queue.front().data()) <= time) queue.pop_front();
    return queue.empty() ? std::nullopt : std::optional{load<Millis>(queue.front().data())};
  }
  std::vector<std::string> expired;
  std::optional<Millis> oldest;
  for (const BlobMap::Item item : tallies(key)) {
    const Millis written = item.value<Tally>().written;
    if (written <= time) {
      expired.emplace_back(item.key());
    } else {
      oldest = std::min(written, oldest.value_or(written));
    }
  }
  for (const std::string& row : expired) tallies(key).erase(tallies(key).find(row));
  return oldest;
}

}  // namespace weir
