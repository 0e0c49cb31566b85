#include "weir/selection.hpp"

#include <algorithm>

namespace weir {

Selection::Selection(std::vector<RowIndex> rows) : size_{static_cast<RowIndex>(rows.size())} {
  if (rows.empty()) return;
  if (rows.back() - rows.front() + 1 == size_) {
    first_ = rows.front();
    return;
  }
  owner_ = std::make_shared<const std::vector<RowIndex>>(std::move(rows));
  rows_ = owner_->data();
}

Selection Selection::range(RowIndex first, RowIndex size) {
  Selection selection;
  selection.first_ = first;
  selection.size_ = size;
  return selection;
}

RowIndex Selection::count_before(RowIndex row) const {
  if (is_range()) return std::clamp(row, first_, first_ + size_) - first_;
  const RowIndex* first = rows_ + first_;
  return static_cast<RowIndex>(std::lower_bound(first, first + size_, row) - first);
}

std::vector<RowIndex> Selection::to_vector() const {
  std::vector<RowIndex> rows(size_);
  std::ranges::copy(*this, rows.begin());
  return rows;
}

Selection Selection::slice(RowIndex position, RowIndex size) const {
  position = std::min(position, size_);
  Selection part = *this;
  part.first_ += position;
  part.size_ = std::min(size, size_ - position);
  return part;
}

Selection Selection::without(const Selection& part) const {
  if (part.empty()) return *this;
  if (part.size() == size_) return {};
  RowIndex next = 0;
  return filter([&](RowIndex row) {
    const bool in_part = part[std::min(next, part.size() - 1)] == row;
    next += in_part ? 1 : 0;
    return !in_part;
  });
}

}  // namespace weir
