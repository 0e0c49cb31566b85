#pragma once

#include <string_view>

#include "operators/rank/rank.hpp"
#include "state/batch_growth.hpp"
#include "state/blob_sorted_map.hpp"
#include "state/key_bytes.hpp"
#include "state/sort_key.hpp"

/// A board keeps the leading rows of each partition of a rank. Both have the same members:
///
/// - `may_lead`: false if the change certainly leaves the leading rows as they are.
/// - `contenders`: the positions in a batch that are worth applying, so that no other is packed.
/// - `prefetch`: starts to load the leading rows.
/// - `reserve`: makes room for the contenders, once they are packed.
/// - `apply`: takes a change. If `edits` is given, adds the rows that leave and join the lead to it.
/// - `for_each_leader`: visits the leading rows in order, each with its sort key.
/// - `has_room`: whether the lead can grow by the change's row.
namespace weir {

struct RankedChange {
  ChangeKind kind;
  std::string_view sort_key;
  std::string_view row;
  /// How many rows lead in a partition that this change starts.
  int64_t last_rank = 1;
};

/// Whether a new row ranks before an older one.
inline bool beats(std::string_view sort_key, std::string_view older, bool wins_ties) {
  return wins_ties ? !bytes_less(older, sort_key) : bytes_less(sort_key, older);
}

/// The first row alone, of input that only inserts.
class BestRow {
public:
  BestRow(const RankSpec& spec, EntryLayout& layout);

  bool is_empty(Entry partition) const { return partition[best_].empty(); }
  bool may_lead(Entry partition, const RankedChange& change) const {
    return is_empty(partition) || beats(change.sort_key, sort_key_of(partition), newest_first_);
  }
  bool has_room(Entry partition, const RankedChange& /*change*/) const { return is_empty(partition); }
  Selection contenders(std::span<const Entry> partitions, const PackedRows& sort_keys) const;
  void prefetch(Entry partition) const { partition[best_].prefetch(); }
  static void reserve(std::span<const Entry> /*partitions*/, const PackedRows& /*rows*/,
                      size_t /*key_bytes*/) {}
  /// Only for a change that `may_lead`, and with no `edits`: a new best row is always an update.
  void apply(Entry partition, const RankedChange& change, PackedChanges* edits) const;

  void for_each_leader(Entry partition, auto visit) const {
    if (is_empty(partition)) return;
    visit(sort_key_of(partition), partition[best_].view().substr(1 + partition[key_size_]));
  }

private:
  std::string_view sort_key_of(Entry partition) const {
    return partition[best_].view().substr(1, partition[key_size_]);
  }

  bool newest_first_;
  /// Whether a row that leads only within a batch is ever emitted.
  bool shows_every_leader_;
  /// One more than the position of the batch's best row so far. Zero outside `contenders`.
  Slot<RowIndex> contender_;
  Slot<uint32_t> key_size_;
  /// A byte that keeps it from being empty, the sort key, and the row.
  Slot<Blob> best_;
};

/// Any number of leading rows. Where those can fall back or leave, it also keeps the rest.
class TopRows {
public:
  TopRows(const RankSpec& spec, EntryLayout& layout);

  bool is_empty(Entry partition) const { return partition[leaders_].empty(); }
  bool may_lead(Entry partition, const RankedChange& change) const;
  bool has_room(Entry partition, const RankedChange& change) const {
    return is_empty(partition) ? change.last_rank > 0
                               : BlobSortedMap{partition[leaders_]}.size() < partition[capacity_];
  }
  Selection contenders(std::span<const Entry> partitions, const PackedRows& sort_keys) const;
  void prefetch(Entry partition) const { partition[leaders_].prefetch(); }
  void reserve(std::span<const Entry> partitions, const PackedRows& rows, size_t key_bytes) const;
  void apply(Entry partition, const RankedChange& change, PackedChanges* edits);

  void for_each_leader(Entry partition, auto visit) const {
    for (const BlobSortedMap::Item leader : BlobSortedMap{partition[leaders_]})
      visit(sort_key_of(leader), leader.value());
  }

private:
  static constexpr size_t arrival_size = sizeof(int64_t);
  static std::string_view sort_key_of(BlobSortedMap::Item item) {
    return {item.key().data(), item.key().size() - arrival_size};
  }

  void convert_format_2(Entry partition) const;
  bool reaches_lead(Entry partition, std::string_view sort_key, bool wins_ties) const;
  /// Valid until the next call.
  std::string_view key_of(std::string_view sort_key, int64_t arrival);
  void add(Entry partition, const RankedChange& change, PackedChanges* edits);
  void demote_last(Entry partition, PackedChanges* edits) const;
  void retract(Entry partition, const RankedChange& change, PackedChanges* edits);

  size_t most_leaders_;
  bool newest_first_;
  bool updating_;
  bool keeps_followers_;
  /// `most_leaders_`, unless a quota lowers it.
  Slot<size_t> capacity_;
  Slot<int64_t> arrivals_;
  /// Both map a sort key and an arrival to a row. Invariant: there are followers only behind a full lead.
  Slot<Blob> leaders_;
  Slot<Blob> followers_;
  /// The `RankLedger` of those rows, so that a retraction need not search the rows that it ties with.
  Slot<Blob> ledger_;
  BatchGrowth growth_;
  Blob key_;
};

}  // namespace weir
