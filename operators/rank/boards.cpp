#include "operators/rank/boards.hpp"

namespace weir {
namespace {

constexpr size_t arrival_size = sizeof(int64_t);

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
      capacity_{layout.add<size_t>()},
      arrivals_{layout.add<int64_t>()},
      leaders_{layout.add<Blob>()},
      growth_{layout, leaders_} {
  if (!updating_) return;
  followers_ = layout.add<Blob>();
  ledger_ = layout.add<Blob>();
}

bool TopRows::may_lead(Entry partition, const RankedChange& change) const {
  const BlobSortedMap leaders{partition[leaders_]};
  if (is_empty(partition) || leaders.size() < partition[capacity_]) return true;
  const std::string_view last = leaders.last().key();
  return beats(change.sort_key, last.substr(0, last.size() - arrival_size),
               newest_first_ || is_retraction(change.kind));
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
    return updating_ || may_lead(partitions[i], {ChangeKind::insert, sort_keys[i]});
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

std::string_view TopRows::key_of(std::string_view start, std::string_view arrival) {
  key_.resize(start.size() + arrival.size());
  copy_bytes(copy_bytes(key_.data(), start), arrival);
  return key_.view();
}

void TopRows::add(Entry partition, const RankedChange& change, PackedChanges* edits) {
  if (is_empty(partition)) partition[capacity_] = static_cast<size_t>(change.last_rank);
  if (partition[capacity_] == 0) return;
  const IntegerKey arrival{partition[arrivals_] += newest_first_ ? -1 : 1};
  if (updating_) BlobSortedMap{partition[ledger_]}.insert(key_of(change.row, arrival.view()), {});
  const std::string_view key = key_of(change.sort_key, arrival.view());
  if (updating_ && !may_lead(partition, change)) {
    BlobSortedMap{partition[followers_]}.insert(key, change.row);
    return;
  }
  BlobSortedMap leaders{partition[leaders_]};
  if (leaders.size() == partition[capacity_]) {
    const BlobSortedMap::Item last = leaders.last();
    note(edits, ChangeKind::remove, last.value());
    if (updating_) BlobSortedMap{partition[followers_]}.insert(last.key(), last.value());
    leaders.erase(last);
  }
  leaders.insert(key, change.row);
  note(edits, ChangeKind::insert, change.row);
}

void TopRows::retract(Entry partition, const RankedChange& change, PackedChanges* edits) {
  BlobSortedMap ledger{partition[ledger_]};
  // The copy that came first goes, as in Flink.
  const IntegerKey oldest{newest_first_ ? INT64_MAX : INT64_MIN};
  const std::string_view start = key_of(change.row, oldest.view());
  const BlobSortedMap::Item copy = newest_first_ ? ledger.floor(start) : ledger.lower_bound(start);
  if (!copy || !copy.key().starts_with(change.row)) return;
  const std::string_view key = key_of(change.sort_key, copy.key().substr(change.row.size()));
  ledger.erase(copy);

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
