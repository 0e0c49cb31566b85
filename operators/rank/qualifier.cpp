#include "operators/rank/qualifier.hpp"

#include <algorithm>

#include "state/key_bytes.hpp"
#include "state/key_repeats.hpp"
#include "state/sort_key.hpp"

namespace weir {
namespace {

/// It compares only the starts of sort keys, and lets a row through where those tie.
class Qualifier final : public Operator {
public:
  explicit Qualifier(const RankSpec& spec)
      : key_{spec.key}, places_{static_cast<size_t>(spec.last)}, sort_keys_{spec.order} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    const size_t partitions = repeats_.firsts(batch.columns_at(key_), batch.rows()).size();
    if (!repeats_.positions().empty()) {
      make_heaps(partitions);
      batch = batch.select(batch.rows().without(beaten_rows(batch)));
    }
    co_yield batch;
  }

private:
  static constexpr size_t no_heap = SIZE_MAX;

  /// Only for the partitions that have many more rows than places.
  void make_heaps(size_t partitions) {
    std::vector<size_t> row_counts(partitions);
    for (const uint32_t partition : repeats_.positions()) ++row_counts[partition];
    offset_by_partition_.clear();
    size_t size = 0;
    for (const size_t rows : row_counts)
      offset_by_partition_.push_back(rows / 2 > places_ ? std::exchange(size, size + places_) : no_heap);
    heaps_.assign(size, ~UInt128{0});
  }

  Selection beaten_rows(const Batch& batch) {
    if (heaps_.empty()) return {};
    offset_by_row_.resize(batch.size());
    size_t count = 0;
    const uint32_t* partition = repeats_.positions().data();
    const Selection crowded = batch.rows().filter([&](RowIndex /*row*/) {
      const bool has_heap = (offset_by_row_[count] = offset_by_partition_[*partition++]) != no_heap;
      count += has_heap ? 1 : 0;
      return has_heap;
    });
    const PackedRows& sort_keys = sort_keys_.pack(batch.columns(), crowded);
    size_t next = 0;
    return crowded.filter([&](RowIndex /*row*/) {
      const std::span<UInt128> heap = std::span{heaps_}.subspan(offset_by_row_[next], places_);
      return !enters(heap, start_of_key(sort_keys[next++]));
    });
  }

  static bool enters(std::span<UInt128> heap, UInt128 start) {
    if (start > heap.front()) return false;
    std::ranges::pop_heap(heap);
    heap.back() = start;
    std::ranges::push_heap(heap);
    return true;
  }

  std::vector<int> key_;
  size_t places_;
  KeyRepeats repeats_;
  SortKeyPacker sort_keys_;
  /// The best starts so far of each crowded partition, with the worst of them on top.
  std::vector<UInt128> heaps_;
  /// Offsets in `heaps_`: for each partition of the batch, and for each row of the crowded ones.
  std::vector<size_t> offset_by_partition_;
  std::vector<size_t> offset_by_row_;
};

}  // namespace

OperatorFactory make_qualifier(RankSpec spec) {
  return
      [spec = std::move(spec)](const TaskContext& /*context*/) { return std::make_unique<Qualifier>(spec); };
}

}  // namespace weir
