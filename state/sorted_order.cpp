#include <algorithm>
#include <array>
#include <numeric>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "state/sort_key.hpp"

namespace weir {
namespace {

/// Sorts numbers, not keys. Most bytes of a key are the same in all, such as the high bytes of a time, so
/// each round takes the first twelve that are not, and leaves the keys that tie in them for another round.
class KeySorter {
public:
  explicit KeySorter(const PackedRows& keys) : keys_{keys}, order_(keys.size()) {
    std::iota(order_.begin(), order_.end(), 0);
  }

  std::vector<RowIndex> sorted() && {
    sort_later({order_, 0});
    while (!runs_.empty()) {
      const Run run = runs_.back();
      runs_.pop_back();
      sort_by_next_bytes(run);
    }
    return std::move(order_);
  }

private:
  static constexpr size_t window_size = 64;
  static constexpr size_t index_bits = 8 * sizeof(RowIndex);
  static constexpr size_t bytes_per_round = sizeof(UInt128) - sizeof(RowIndex);
  using Window = std::array<uint8_t, window_size>;

  /// Ascending indexes of keys that start with the same `settled` bytes.
  struct Run {
    std::span<RowIndex> indexes;
    size_t settled;
  };

  void sort_later(Run run) {
    constexpr size_t few = 32;
    if (run.indexes.size() > few) return runs_.push_back(run);
    std::ranges::sort(run.indexes, [this](RowIndex left, RowIndex right) {
      const int order = keys_[left].compare(keys_[right]);
      return order != 0 ? order < 0 : left < right;
    });
  }

  Window window_of(RowIndex index, size_t start) const {
    Window window{};
    const std::string_view key = keys_[index];
    if (start < key.size()) key.copy(reinterpret_cast<char*>(window.data()), window_size, start);
    return window;
  }

  /// The first places of the run's window at which its keys differ.
  std::vector<size_t> varying_places(Run run) const {
    const Window first = window_of(run.indexes.front(), run.settled);
    Window varies{};
    for (const RowIndex index : run.indexes) {
      const Window window = window_of(index, run.settled);
      for (size_t i = 0; i < window_size; ++i) varies[i] |= window[i] ^ first[i];
    }
    std::vector<size_t> places;
    for (size_t i = 0; i < window_size && places.size() < bytes_per_round; ++i) {
      if (varies[i] != 0) places.push_back(i);
    }
    return places;
  }

  void sort_by_next_bytes(Run run) {
    const std::vector<size_t> places = varying_places(run);
    numbers_.clear();
    numbers_.reserve(run.indexes.size());
    for (const RowIndex index : run.indexes) {
      const Window window = window_of(index, run.settled);
      UInt128 number = 0;
      for (const size_t place : places) number = (number << 8U) | window[place];
      numbers_.push_back((number << index_bits) | index);
    }
    boost::sort::pdqsort_branchless(numbers_.begin(), numbers_.end());
    std::ranges::transform(numbers_, run.indexes.begin(), [](UInt128 n) { return static_cast<RowIndex>(n); });

    const size_t settled = run.settled + (places.size() < bytes_per_round ? window_size : places.back() + 1);
    for (size_t first = 0, end = 0; first < numbers_.size(); first = end) {
      while (end < numbers_.size() && numbers_[end] >> index_bits == numbers_[first] >> index_bits) ++end;
      // No key is the start of another, so keys that tie to the end of one of them are equal.
      if (end - first > 1 && keys_[run.indexes[first]].size() > settled)
        sort_later({run.indexes.subspan(first, end - first), settled});
    }
  }

  const PackedRows& keys_;
  std::vector<RowIndex> order_;
  std::vector<Run> runs_;
  std::vector<UInt128> numbers_;
};

}  // namespace

std::vector<RowIndex> sorted_order(const PackedRows& keys) { return KeySorter{keys}.sorted(); }

}  // namespace weir
