#include <algorithm>

#include "core/prefetch.hpp"
#include "expressions/aggregates/distinct_set.hpp"
#include "state/blob_map.hpp"
#include "state/row_codec.hpp"

namespace weir {
namespace {

class PackedSet final : public DistinctSet {
public:
  PackedSet(std::vector<Type> arguments, size_t lanes, Removal removal, EntryLayout& layout)
      : types_{std::move(arguments)},
        lanes_{lanes},
        counts_{removal != Removal::never},
        value_size_{counts_ ? lanes * sizeof(int64_t) : sizeof(Lanes)},
        slot_{layout.add<Blob>()} {}

  void merge(const Merges& merges, Weight weight, const PassOn& pass_on) override {
    PackedRows values;
    const auto flush = [&] {
      pass_merged(unpack_rows(types_, values), weight, pass_on);
      values.clear();
    };
    for (size_t i = 0; i < merges.into.size(); ++i) {
      const BlobMap target = values_of(merges.into[i]);
      for (const BlobMap::Item item : values_of(merges.from[i])) {
        const Hash hash = BlobMap::hash_of(item);
        const Lanes passing = counts_ ? count(target, item.key(), hash, weight,
                                              [&](size_t lane) { return counts_of(item)[lane]; })
                                      : mark(target, item.key(), hash, item.value<Lanes>());
        if (passing == 0) continue;
        values.append(item.key());
        values.end_row();
        if (note_merged(merges.into[i], passing)) flush();
      }
    }
    flush();
  }

  void clear(std::span<const Entry> entries) override {
    for (const Entry entry : entries) entry[slot_].clear();
  }

protected:
  void apply(const Steps& steps, std::span<const Column> arguments, std::span<Lanes> lanes) override {
    const PackedRows& values = packer_.pack(arguments, steps.rows);
    hash_rows(arguments, steps.rows, hashes_);
    for (size_t step = 0; step < lanes.size(); ++step) {
      prefetch(steps, step);
      const Entry entry = steps.entries[step];
      if (const Lanes wanted = lanes[step]; wanted != 0) {
        lanes[step] = counts_ ? count(values_of(entry), values[step], hashes_[step], steps.weights[step],
                                      [&](size_t lane) { return (wanted >> lane) & 1; })
                              : mark(values_of(entry), values[step], hashes_[step], wanted);
      }
      if ((steps.actions[step] & action::clear) != 0) entry[slot_].clear();
    }
  }

private:
  BlobMap values_of(Entry entry) const { return BlobMap{entry[slot_], value_size_}; }
  std::span<int64_t> counts_of(BlobMap::Item item) const { return {&item.value<int64_t>(), lanes_}; }

  void prefetch(const Steps& steps, size_t step) const {
    if (step + (2 * prefetch_distance) >= steps.size()) return;
    weir::prefetch(steps.entries[step + (2 * prefetch_distance)][slot_].data());
    values_of(steps.entries[step + prefetch_distance]).prefetch(hashes_[step + prefetch_distance]);
  }

  /// This and `count` return the lanes that pass the value on.
  static Lanes mark(BlobMap values, std::string_view value, Hash hash, Lanes lanes) {
    auto& seen = values.find_or_add(value, hash).value<Lanes>();
    const Lanes fresh = lanes & ~seen;
    seen |= lanes;
    return fresh;
  }

  template <class Copies>
  Lanes count(BlobMap values, std::string_view value, Hash hash, Weight weight, Copies copies_in) const {
    const BlobMap::Item item = weight > 0 ? values.find_or_add(value, hash) : values.find(value, hash);
    if (!item) return 0;
    const std::span<int64_t> counts = counts_of(item);
    Lanes before = 0;
    Lanes after = 0;
    for (size_t lane = 0; lane < lanes_; ++lane) {
      before |= (counts[lane] > 0 ? 1U : 0U) << lane;
      counts[lane] = std::max<int64_t>(counts[lane] + (copies_in(lane) * weight), 0);
      after |= (counts[lane] > 0 ? 1U : 0U) << lane;
    }
    if (after == 0) values.erase(item);
    return before ^ after;
  }

  std::vector<Type> types_;
  size_t lanes_;
  bool counts_;
  size_t value_size_;
  Slot<Blob> slot_;
  RowPacker packer_;
  std::vector<Hash> hashes_;
};

}  // namespace

std::unique_ptr<DistinctSet> make_packed_set(std::vector<Type> arguments, size_t lanes, Removal removal,
                                             EntryLayout& layout) {
  return std::make_unique<PackedSet>(std::move(arguments), lanes, removal, layout);
}

}  // namespace weir
