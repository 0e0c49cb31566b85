#pragma once

#include <functional>
#include <span>
#include <vector>

#include "expressions/aggregates/accumulator.hpp"
#include "state/blob_map.hpp"
#include "state/row_codec.hpp"

namespace weir {

/// The values that the DISTINCT aggregates over the same arguments have seen. Each FILTER among them has a
/// lane: a bit per value, or a count if values can leave. The set passes on only what a lane sees for the
/// first time or loses for good, so the aggregates behind it need not know of DISTINCT.
class DistinctSet {
public:
  static constexpr size_t max_lanes = 64;

  DistinctSet(size_t lanes, Removal removal, EntryLayout& layout);

  /// `lanes[i]` holds the weight of each step for lane `i`.
  void run(const Steps& steps, std::span<const Column> arguments,
           std::span<const std::span<const Weight>> lanes);
  /// Calls `pass_on` with steps for the packed values that were new to their target, or have left it.
  void merge(const Merges& merges, Weight weight,
             const std::function<void(const Steps&, const PackedRows&)>& pass_on);
  void clear(std::span<const Entry> entries) const;

  /// The weights of the latest steps for the aggregates of a lane. Valid until the next call.
  std::span<const Weight> passed(const Steps& steps, size_t lane);

private:
  using Lanes = uint64_t;

  BlobMap values_of(Entry entry) const { return BlobMap{entry[slot_], value_size_}; }
  void prefetch(const Steps& steps, size_t step) const;
  /// These return the lanes that pass the value on.
  static Lanes mark(BlobMap values, std::string_view value, Hash hash, Lanes lanes);
  template <class Copies>
  Lanes count(BlobMap values, std::string_view value, Hash hash, Weight weight, Copies copies_in) const;

  size_t lanes_;
  bool counts_;
  size_t value_size_;
  Slot<Blob> slot_;
  RowPacker packer_;
  std::vector<Hash> hashes_;
  std::vector<Lanes> passing_;
  std::vector<Weight> weights_;
};

}  // namespace weir
