#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "weir/values.hpp"

namespace weir {

/// The rows of a batch that count, in ascending order. Copies are cheap.
class Selection {
public:
  class Iterator {
  public:
    using value_type = RowIndex;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const RowIndex* rows, RowIndex position) : rows_{rows}, position_{position} {}

    RowIndex operator*() const { return rows_ != nullptr ? rows_[position_] : position_; }
    Iterator& operator++() {
      ++position_;
      return *this;
    }
    Iterator operator++(int) { return {rows_, position_++}; }
    bool operator==(const Iterator& other) const { return position_ == other.position_; }

  private:
    const RowIndex* rows_ = nullptr;
    RowIndex position_ = 0;
  };

  Selection() = default;
  /// `rows` must ascend.
  explicit Selection(std::vector<RowIndex> rows);
  static Selection range(RowIndex first, RowIndex size);
  static Selection all(RowIndex size) { return range(0, size); }

  RowIndex size() const { return size_; }
  bool empty() const { return size_ == 0; }
  /// Whether the rows follow each other without gaps.
  bool is_range() const { return rows_ == nullptr; }
  RowIndex operator[](size_t position) const {
    return *Iterator{rows_, first_ + static_cast<RowIndex>(position)};
  }
  /// One past the last row: the size of a column with room for all of them.
  RowIndex bound() const { return empty() ? 0 : (*this)[size_ - 1] + 1; }

  Iterator begin() const { return {rows_, first_}; }
  Iterator end() const { return {rows_, first_ + size_}; }
  std::vector<RowIndex> to_vector() const;

  /// At most `size` rows, starting with the one at `position`.
  Selection slice(RowIndex position, RowIndex size) const;

  /// Calls `keep` once for each row, in order.
  template <class Predicate>
  Selection filter(Predicate keep) const {
    std::vector<RowIndex> kept(size_);
    size_t count = 0;
    for (const RowIndex row : *this) {
      kept[count] = row;
      count += keep(row) ? 1 : 0;
    }
    if (count == size_) return *this;
    kept.resize(count);
    return Selection{std::move(kept)};
  }

  /// The rows that are not in `part`, which must be a subset.
  Selection without(const Selection& part) const;

private:
  std::shared_ptr<const std::vector<RowIndex>> owner_;
  const RowIndex* rows_ = nullptr;
  RowIndex first_ = 0;
  RowIndex size_ = 0;
};

}  // namespace weir
