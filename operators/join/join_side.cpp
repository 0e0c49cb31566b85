#include "operators/join/join_side.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "state/blob_queue.hpp"

namespace weir {
namespace {

std::string packed_time(Millis time) {
  std::string packed(packed_integer_size, '\0');
  pack_integer(packed.data(), time);
  return packed;
}

/// Before format 3, rows lay in a queue, each after the bare time at which it was written.
Blob list_of_queue(Blob& queue) {
  Blob list;
  list.reserve_more(queue.size());
  for (const std::string_view item : BlobQueue{queue})
    BlobList{list}.push_back(packed_time(load<Millis>(item.data())), item.substr(sizeof(Millis)));
  return list;
}

}  // namespace

JoinSide::JoinSide(const JoinSpec& spec, Port port, EntryLayout& layout, Millis now)
    : input_{spec.input(port)},
      rows_{layout.add<Blob>()},
      growth_{layout, rows_},
      has_tallies_{!spec.is_only_listed(port)},
      started_{now},
      packer_{has_tallies_ ? Packing::comparable : Packing::tight} {
  if (has_tallies_) return;
  layout.convert_before_format(3, [rows = rows_](Entry key) { key[rows] = list_of_queue(key[rows]); });
}

void JoinSide::store(std::span<const Entry> keys, const Batch& batch, Millis now,
                     std::vector<Effect>& effects) {
  effects.assign(batch.size(), Effect::presence);
  const PackedRows& rows = packer_.pack(batch);
  if (!has_tallies_) return list(keys, rows, now);
  for (size_t i = 0; i < keys.size(); ++i)
    effects[i] = tally(keys[i], batch.kind(batch.rows()[i]), rows[i], now);
}

/// Each list grows once for all its new rows.
void JoinSide::list(std::span<const Entry> keys, const PackedRows& rows, Millis now) const {
  const std::string written = input_.time_to_live ? packed_time(now) : packed_nulls(1);
  for (size_t i = 0; i < keys.size(); ++i)
    growth_.want(keys[i], BlobList::room_for(written.size() + rows[i].size()));
  growth_.reserve(keys, BlobList::header_bytes());
  for (size_t i = 0; i < keys.size(); ++i) BlobList{keys[i][rows_]}.push_back(written, rows[i]);
}

JoinSide::Effect JoinSide::tally(Entry key, ChangeKind kind, std::string_view row, Millis now) const {
  if (!is_retraction(kind)) {
    auto& tally = tallies(key).find_or_add(row).value<Tally>();
    tally.written = now;
    return ++tally.copies == 1 ? Effect::presence : Effect::copies;
  }
  const BlobMap::Item stored = tallies(key).find(row);
  // What an expired row was joined with is still in the output, and must be retracted.
  if (!stored) return input_.time_to_live ? Effect::copies : Effect::none;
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
    for (BlobList rows{key[rows_]}; !rows.empty(); rows.pop_front()) {
      if (const Millis written = unpack_integer(rows.front()).value_or(started_); written > time)
        return written;
    }
    return std::nullopt;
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

size_t JoinSide::forget_unpairable(Entry key, Millis time) const {
  if (!input_.last_chance) return 0;
  const auto may_pair = [&, column = input_.last_chance->column](std::string_view item) {
    return unpack_integer(packed_value_at(row_of(item), input_.types, column)) >= time;
  };
  size_t rows = 0;
  size_t live_rows = 0;
  for (BlobList::Reader items = BlobList{key[rows_]}.items(); items; ++rows)
    live_rows += may_pair(items.next()) ? 1 : 0;
  if (4 * live_rows >= 3 * rows) return rows;

  Blob live;
  for (BlobList::Reader items = BlobList{key[rows_]}.items(); items && live_rows > 0;) {
    if (const std::string_view item = items.next(); may_pair(item)) BlobList{live}.push_back(item, "");
  }
  key[rows_] = std::move(live);
  return live_rows;
}

}  // namespace weir
