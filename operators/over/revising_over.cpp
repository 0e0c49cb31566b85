#include <string>

#include "operators/over/sweep.hpp"
#include "state/blob_queue.hpp"
#include "state/blob_sorted_map.hpp"
#include "state/sort_key.hpp"
#include "state/state_store.hpp"

namespace weir {
namespace {

std::vector<Type> output_types(const OverSpec& spec) {
  std::vector<Type> types = spec.input;
  for (const OverCall& over : spec.calls) types.push_back(over.call.type);
  return types;
}

/// Keeps each partition in order. A change may alter the results of all rows after it, so the partition is
/// computed anew and compared with what was emitted.
class RevisingOver final : public Operator {
public:
  RevisingOver(OverSpec spec, const TaskContext& context, EntryLayout layout)
      : spec_{std::move(spec)},
        max_rows_{context.max_rows},
        rows_{layout.add<Blob>()},
        results_{layout.add<Blob>()},
        arrivals_{layout.add<int64_t>()},
        partitions_{&context.state->add(std::move(layout))},
        order_packer_{spec_.order},
        changes_{output_types(spec_), context.max_rows} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    keys_.assign(batch.columns_at(spec_.partition), batch.rows());
    const PackedRows& rows = row_packer_.pack(batch);
    const PackedRows& order = order_packer_.pack(batch);
    for (RowIndex i = 0; i < batch.size(); ++i) {
      const Entry partition = partitions_->find_or_add(keys_[i]);
      if (is_retraction(batch.kind(batch.rows()[i]))) {
        remove(partition, order[i], rows[i]);
      } else {
        std::string key{order[i]};
        key += IntegerKey{partition[arrivals_]++}.view();
        revise(partition, BlobSortedMap{partition[rows_]}.insert(key, rows[i]).first, ChangeKind::insert);
      }
      if (partition[rows_].empty()) partitions_->erase(partition);
      if (!changes_.empty() && changes_.full()) co_yield changes_.take();
    }
    if (!changes_.empty()) co_yield changes_.take();
  }

private:
  void remove(Entry partition, std::string_view order, std::string_view row) {
    BlobSortedMap rows{partition[rows_]};
    for (auto item = rows.lower_bound(order); item && item.key().starts_with(order); ++item) {
      if (item.value() != row) continue;
      revise(partition, item, ChangeKind::remove);
      rows.erase(item);
      return;
    }
  }

  /// The packed results of the partition's rows, without `absent`.
  Blob compute(Entry partition, BlobSortedMap::Item absent) {
    PackedRows present;
    for (const BlobSortedMap::Item item : BlobSortedMap{partition[rows_]}) {
      if (item == absent) continue;
      present.append(item.value());
      present.end_row();
    }
    const Selection all = Selection::all(static_cast<RowIndex>(present.size()));
    Output output = compute_over(spec_, {unpack_rows(spec_.input, present), all}, max_rows_);
    Blob results;
    while (const std::optional<Batch> batch = output.next()) {
      const PackedRows& packed =
          result_packer_.pack(batch->columns().subspan(spec_.input.size()), batch->rows());
      for (size_t i = 0; i < packed.size(); ++i) BlobQueue{results}.push_back(packed[i]);
    }
    return results;
  }

  /// `changed` is in the partition, whether it comes or goes.
  void revise(Entry partition, BlobSortedMap::Item changed, ChangeKind kind) {
    Blob results = compute(partition, kind == ChangeKind::remove ? changed : BlobSortedMap::Item{});
    BlobQueue::Iterator before = BlobQueue{partition[results_]}.begin();
    BlobQueue::Iterator after = BlobQueue{results}.begin();
    for (const BlobSortedMap::Item item : BlobSortedMap{partition[rows_]}) {
      if (item == changed) {
        BlobQueue::Iterator& own = kind == ChangeKind::remove ? before : after;
        changes_.add(kind, item.value(), *own);
        ++own;
        continue;
      }
      if (*before != *after) {
        changes_.add(ChangeKind::update_before, item.value(), *before);
        changes_.add(ChangeKind::update_after, item.value(), *after);
      }
      ++before;
      ++after;
    }
    partition[results_] = std::move(results);
  }

  OverSpec spec_;
  RowIndex max_rows_;
  /// By order, then by arrival.
  Slot<Blob> rows_;
  /// What was last emitted for each of them.
  Slot<Blob> results_;
  Slot<int64_t> arrivals_;
  KeyedState* partitions_;
  Keys keys_;
  RowPacker row_packer_;
  RowPacker result_packer_;
  SortKeyPacker order_packer_;
  PackedChanges changes_;
};

}  // namespace

OperatorFactory make_revising_over(OverSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<RevisingOver>(spec, context, EntryLayout{});
  };
}

}  // namespace weir
