#include "expressions/aggregates/distinct_set.hpp"

#include <algorithm>

namespace weir {
namespace {

constexpr size_t prefetch_distance = 8;
constexpr size_t merged_values_at_a_time = 4096;

std::span<int64_t> counts_of(BlobMap::Item item, size_t lanes) { return {&item.value<int64_t>(), lanes}; }

}  // namespace

DistinctSet::DistinctSet(size_t lanes, Removal removal, EntryLayout& layout)
    : lanes_{lanes},
      counts_{removal != Removal::never},
      value_size_{counts_ ? lanes * sizeof(int64_t) : sizeof(Lanes)},
      slot_{layout.add<Blob>()} {}

DistinctSet::Lanes DistinctSet::mark(BlobMap values, std::string_view value, Hash hash, Lanes lanes) {
  auto& seen = values.find_or_add(value, hash).value<Lanes>();
  const Lanes fresh = lanes & ~seen;
  seen |= lanes;
  return fresh;
}

template <class Copies>
DistinctSet::Lanes DistinctSet::count(BlobMap values, std::string_view value, Hash hash, Weight weight,
                                      Copies copies_in) const {
  const BlobMap::Item item = weight > 0 ? values.find_or_add(value, hash) : values.find(value, hash);
  if (!item) return 0;
  const std::span<int64_t> counts = counts_of(item, lanes_);
  Lanes before = 0;
  Lanes after = 0;
  for (size_t lane = 0; lane < lanes_; ++lane) {
    before |= Lanes{counts[lane] > 0} << lane;
    counts[lane] = std::max<int64_t>(counts[lane] + (copies_in(lane) * weight), 0);
    after |= Lanes{counts[lane] > 0} << lane;
  }
  if (after == 0) values.erase(item);
  return before ^ after;
}

void DistinctSet::prefetch(const Steps& steps, size_t step) const {
  if (step + (2 * prefetch_distance) >= steps.size()) return;
  __builtin_prefetch(steps.entries[step + (2 * prefetch_distance)][slot_].data());
  values_of(steps.entries[step + prefetch_distance]).prefetch(hashes_[step + prefetch_distance]);
}

void DistinctSet::run(const Steps& steps, std::span<const Column> arguments,
                      std::span<const std::span<const Weight>> lanes) {
  const PackedRows& values = packer_.pack(arguments, steps.rows);
  hash_rows(arguments, steps.rows, hashes_);
  passing_.assign(steps.size(), 0);
  const std::span<Lanes> passing = passing_;
  for (size_t lane = 0; lane < lanes_; ++lane) {
    const Weight* weights = lanes[lane].data();
    for (size_t step = 0; step < passing.size(); ++step) passing[step] |= Lanes{weights[step] != 0} << lane;
  }
  for (size_t step = 0; step < passing.size(); ++step) {
    prefetch(steps, step);
    const Entry entry = steps.entries[step];
    if (const Lanes wanted = passing[step]; wanted != 0) {
      passing[step] = counts_
                          ? count(values_of(entry), values[step], hashes_[step], steps.weights[step],
                                  [&](size_t lane) { return static_cast<int64_t>((wanted >> lane) & 1U); })
                          : mark(values_of(entry), values[step], hashes_[step], wanted);
    }
    if ((steps.actions[step] & action::clear) != 0) entry[slot_].clear();
  }
}

void DistinctSet::merge(const Merges& merges, Weight weight,
                        const std::function<void(const Steps&, const PackedRows&)>& pass_on) {
  Steps steps;
  PackedRows values;
  const auto flush = [&] {
    steps.rows = Selection::all(static_cast<RowIndex>(steps.size()));
    steps.fill(weight);
    pass_on(steps, values);
    steps.clear();
    values.clear();
    passing_.clear();
  };
  passing_.clear();
  for (size_t i = 0; i < merges.into.size(); ++i) {
    const BlobMap target = values_of(merges.into[i]);
    for (const BlobMap::Item item : values_of(merges.from[i])) {
      const Hash hash = BlobMap::hash_of(item);
      const Lanes passing = counts_ ? count(target, item.key(), hash, weight,
                                            [&](size_t lane) { return counts_of(item, lanes_)[lane]; })
                                    : mark(target, item.key(), hash, item.value<Lanes>());
      if (passing == 0) continue;
      passing_.push_back(passing);
      steps.entries.push_back(merges.into[i]);
      values.append(item.key());
      values.end_row();
      if (steps.size() == merged_values_at_a_time) flush();
    }
  }
  if (steps.size() > 0) flush();
}

void DistinctSet::clear(std::span<const Entry> entries) const {
  for (const Entry entry : entries) entry[slot_].clear();
}

std::span<const Weight> DistinctSet::passed(const Steps& steps, size_t lane) {
  weights_.resize(steps.size());
  const std::span<Weight> passed = weights_;
  const Lanes* passing = passing_.data();
  const Weight* weights = steps.weights.data();
  for (size_t step = 0; step < passed.size(); ++step)
    passed[step] = static_cast<Weight>(weights[step] & -static_cast<int>((passing[step] >> lane) & 1U));
  return passed;
}

}  // namespace weir
