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
  // Flags are several times faster than a merge, in which each step waits for the one before.
  const RowIndex first = (*this)[0];
  std::vector<uint8_t> in_part(bound() - first);
  uint8_t* flags = in_part.data();
  for (const RowIndex row : part) flags[row - first] = 1;
  return filter([=](RowIndex row) { return flags[row - first] == 0; });
}

}  // namespace weir
