#include "sql/output/result_rows.hpp"

namespace weir::output {
namespace {

/// About what a row costs besides its text: two nodes and a bucket.
constexpr size_t row_overhead = 128;

}  // namespace

void ResultRows::apply(ChangeKind kind, const std::string& row) {
  if (is_retraction(kind)) {
    const auto found = index_.find(row);
    vacated_ = found != index_.end() ? std::next(found->second.in_order) : order_.end();
    if (found != index_.end()) erase(found);
    return;
  }
  auto& added = *index_.emplace(row, Place{});
  added.second.in_order = order_.insert(kind == ChangeKind::update_after ? vacated_ : order_.end(), &added);
  bytes_ += row.size() + row_overhead;
  while (size() > 1 && (size() > limits_.rows || bytes_ > limits_.bytes)) forget_first();
}

void ResultRows::erase(Index::iterator row) {
  bytes_ -= row->first.size() + row_overhead;
  if (vacated_ == row->second.in_order) ++vacated_;
  order_.erase(row->second.in_order);
  index_.erase(row);
}

// The index may find an equal row first. The two then swap places, which spares a search among many equals.
void ResultRows::forget_first() {
  auto& first = *order_.front();
  const auto found = index_.find(first.first);
  std::swap(*first.second.in_order, *found->second.in_order);
  std::swap(first.second, found->second);
  erase(found);
  ++forgotten_;
}

std::vector<std::string_view> ResultRows::slice(size_t first, size_t count) const {
  auto row = first < size() / 2 ? std::next(order_.begin(), static_cast<std::ptrdiff_t>(first))
                                : std::prev(order_.end(), static_cast<std::ptrdiff_t>(size() - first));
  std::vector<std::string_view> rows(count);
  for (std::string_view& text : rows) text = (*row++)->first;
  return rows;
}

}  // namespace weir::output
