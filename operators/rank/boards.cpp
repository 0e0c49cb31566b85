#include "operators/rank/boards.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "operators/rank/rank_ledger.hpp"

namespace weir {
namespace {

void note(PackedChanges* edits, ChangeKind kind, std::string_view row) {
  if (edits != nullptr) edits->add(kind, row);
}

}  // namespace

BestRow::BestRow(const RankSpec& spec, EntryLayout& layout)
    : newest_first_{spec.newest_first},
      shows_every_leader_{std::holds_alternative<RankSpec::AfterEachRow>(spec.emission)},
      contender_{layout.add<RowIndex>()},
      key_size_{layout.add<uint32_t>()},
      best_{layout.add<Blob>()} {}

Selection BestRow::contenders(std::span<const Entry> partitions, const PackedRows& sort_keys) const {
  Selection leaders = Selection::all(static_cast<RowIndex>(partitions.size())).filter([&](RowIndex i) {
    RowIndex& contender = partitions[i][contender_];
    const bool leads = contender > 0 ? beats(sort_keys[i], sort_keys[contender - 1], newest_first_)
                                     : may_lead(partitions[i], {ChangeKind::insert, sort_keys[i]});
    contender = leads ? i + 1 : contender;
    return leads;
  });
  if (!shows_every_leader_)
    leaders = leaders.filter([&](RowIndex i) { return partitions[i][contender_] == i + 1; });
  for (const RowIndex i : leaders) partitions[i][contender_] = 0;
  return leaders;
}

void BestRow::apply(Entry partition, const RankedChange& change, PackedChanges* /*edits*/) const {
  Blob& best = partition[best_];
  best.resize(0);
  best.reserve_more(1 + change.sort_key.size() + change.row.size());
  best.at<char>(best.extend(1)) = 0;
  best.append(change.sort_key);
  best.append(change.row);
  partition[key_size_] = static_cast<uint32_t>(change.sort_key.size());
}

TopRows::TopRows(const RankSpec& spec, EntryLayout& layout)
    : most_leaders_{static_cast<size_t>(spec.last)},
      newest_first_{spec.newest_first},
      updating_{spec.updating_input},
      keeps_followers_{spec.updating_input && !spec.only_moves_up},
      capacity_{layout.add<size_t>()},
      arrivals_{layout.add<int64_t>()},
      leaders_{layout.add<Blob>()},
      growth_{layout, leaders_} {
  if (!updating_) return;
  followers_ = layout.add<Blob>();
  ledger_ = layout.add<Blob>();
  layout.convert_before_format(3, std::bind_front(&TopRows::convert_format_2, this));
}

/// The ledger was a sorted set, and there were followers behind rows that only move up.
void TopRows::convert_format_2(Entry partition) const {
  if (!keeps_followers_) partition[followers_].clear();
  std::vector<std::pair<int64_t, std::string_view>> rows;
  for (const Slot<Blob> slot : {leaders_, followers_}) {
    for (const BlobSortedMap::Item item : BlobSortedMap{partition[slot]})
      rows.emplace_back(IntegerKey<1>::part(item.key().substr(item.key().size() - arrival_size), 0),
                        item.value());
  }
  std::ranges::sort(rows, {}, [](const auto& row) { return std::abs(row.first); });
  partition[ledger_].clear();
  for (const auto& [arrival, row] : rows) RankLedger{partition[ledger_]}.add(row, arrival);
}

bool TopRows::may_lead(Entry partition, const RankedChange& change) const {
  return reaches_lead(partition, change.sort_key, newest_first_ || is_retraction(change.kind));
}

bool TopRows::reaches_lead(Entry partition, std::string_view sort_key, bool wins_ties) const {
  const BlobSortedMap leaders{partition[leaders_]};
  return is_empty(partition) || leaders.size() < partition[capacity_] ||
         beats(sort_key, sort_key_of(leaders.last()), wins_ties);
}

Selection TopRows::contenders(std::span<const Entry> partitions, const PackedRows& sort_keys) const {
  // The last item of a map may lie anywhere in it. Each pass starts a load that the next one needs.
  const auto for_each_last = [&](auto visit) {
    for (const Entry partition : partitions) {
      if (const BlobSortedMap::Item last = BlobSortedMap{partition[leaders_]}.last()) visit(last);
    }
  };
  for_each_last([](BlobSortedMap::Item last) { weir::prefetch(last.value_bytes()); });
  for_each_last([](BlobSortedMap::Item last) { weir::prefetch(last.key().data()); });
  return Selection::all(static_cast<RowIndex>(partitions.size())).filter([&](RowIndex i) {
    // A row that ties with the last leader may be its update.
    return keeps_followers_ || reaches_lead(partitions[i], sort_keys[i], newest_first_ || updating_);
  });
}

void TopRows::reserve(std::span<const Entry> partitions, const PackedRows& rows, size_t key_bytes) const {
  if (updating_) return;
  for (size_t i = 0; i < partitions.size(); ++i) {
    const size_t room = BlobSortedMap::room_for(key_bytes + arrival_size + rows[i].size());
    growth_.want(partitions[i], room, room * std::min(most_leaders_, rows.size()));
  }
  growth_.reserve(partitions, BlobSortedMap::header_bytes());
}

void TopRows::apply(Entry partition, const RankedChange& change, PackedChanges* edits) {
  if (is_retraction(change.kind)) {
    retract(partition, change, edits);
  } else {
    add(partition, change, edits);
  }
}

std::string_view TopRows::key_of(std::string_view sort_key, int64_t arrival) {
  key_.resize(sort_key.size() + arrival_size);
  copy_bytes(copy_bytes(key_.data(), sort_key), IntegerKey{arrival}.view());
  return key_.view();
}

void TopRows::add(Entry partition, const RankedChange& change, PackedChanges* edits) {
  if (is_empty(partition)) partition[capacity_] = static_cast<size_t>(change.last_rank);
  const bool leads = !updating_ || may_lead(partition, change);
  if (partition[capacity_] == 0 || (!leads && !keeps_followers_)) return;
  BlobSortedMap leaders{partition[leaders_]};
  if (leads && leaders.size() == partition[capacity_]) demote_last(partition, edits);
  const int64_t arrival = partition[arrivals_] += newest_first_ ? -1 : 1;
  if (updating_) RankLedger{partition[ledger_]}.add(change.row, arrival);
  BlobSortedMap{partition[leads ? leaders_ : followers_]}.insert(key_of(change.sort_key, arrival),
                                                                 change.row);
  if (leads) note(edits, ChangeKind::insert, change.row);
}

void TopRows::demote_last(Entry partition, PackedChanges* edits) const {
  BlobSortedMap leaders{partition[leaders_]};
  const BlobSortedMap::Item last = leaders.last();
  note(edits, ChangeKind::remove, last.value());
  if (keeps_followers_) {
    BlobSortedMap{partition[followers_]}.insert(last.key(), last.value());
  } else if (updating_) {
    RankLedger{partition[ledger_]}.remove_newest(last.value());
  }
  leaders.erase(last);
}

void TopRows::retract(Entry partition, const RankedChange& change, PackedChanges* edits) {
  // The copy that came first goes, as in Flink.
  const std::optional<int64_t> arrival = RankLedger{partition[ledger_]}.remove_oldest(change.row);
  if (!arrival) return;
  const std::string_view key = key_of(change.sort_key, *arrival);
  BlobSortedMap leaders{partition[leaders_]};
  BlobSortedMap followers{partition[followers_]};
  if (bytes_less(leaders.last().key(), key)) {
    followers.erase(followers.find(key));
    return;
  }
  leaders.erase(leaders.find(key));
  note(edits, ChangeKind::remove, change.row);
  if (const BlobSortedMap::Item next = followers.first()) {
    leaders.insert(next.key(), next.value());
    note(edits, ChangeKind::insert, next.value());
    followers.erase(next);
  }
}

}  // namespace weir
