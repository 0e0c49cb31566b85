#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <utility>

namespace weir {

/// Numbers the distinct values of one collection, in the order in which they come. Most have few, and those
/// cost no allocation.
template <class T>
class DistinctValues {
public:
  /// The value's number, and whether it is new.
  std::pair<size_t, bool> add(const T& value) {
    for (size_t i = 0; i < std::min(size_, first_.size()); ++i) {
      if (first_[i] == value) return {i, false};
    }
    if (size_ < first_.size()) {
      first_[size_] = value;
    } else if (const auto [other, is_new] = others_.try_emplace(value, size_); !is_new) {
      return {other->second, false};
    }
    return {size_++, true};
  }

  void clear() {
    size_ = 0;
    others_.clear();
  }

private:
  size_t size_ = 0;
  std::array<T, 8> first_{};
  std::map<T, size_t> others_;
};

}  // namespace weir
