#include "sql/output/result_rows.hpp"

namespace weir::output {
namespace {

/// About what a row costs besides its text: a node and its place in the index.
constexpr size_t row_overhead = 128;

}  // namespace

void ResultRows::apply(ChangeKind kind, const std::string& row) {
  const size_t hash = std::hash<std::string>{}(row);
  const auto found = newest_.find(Text{row, hash});
  const auto equal = found != newest_.end() ? *found : order_.end();
  if (is_retraction(kind)) {
    vacated_ = equal;
    if (equal != order_.end()) erase(equal);
    return;
  }
  const auto added = order_.insert(kind == ChangeKind::update_after ? vacated_ : order_.end(),
                                   {.text = row, .hash = hash, .older = equal, .newer = order_.end()});
  if (equal != order_.end()) {
    equal->newer = added;
    newest_.erase(found);
  }
  newest_.insert(added);
  bytes_ += row.size() + row_overhead;
  for (; size() > 1 && (size() > limits_.rows || bytes_ > limits_.bytes); ++forgotten_) erase(order_.begin());
}

void ResultRows::erase(Order::iterator row) {
  if (row->older != order_.end()) row->older->newer = row->newer;
  if (row->newer != order_.end()) {
    row->newer->older = row->older;
  } else {
    newest_.erase(row);
    if (row->older != order_.end()) newest_.insert(row->older);
  }
  bytes_ -= row->text.size() + row_overhead;
  if (vacated_ == row) ++vacated_;
  order_.erase(row);
}

std::vector<std::string_view> ResultRows::slice(size_t first, size_t count) const {
  auto row = first < size() / 2 ? std::next(order_.begin(), static_cast<std::ptrdiff_t>(first))
                                : std::prev(order_.end(), static_cast<std::ptrdiff_t>(size() - first));
  std::vector<std::string_view> rows(count);
  for (std::string_view& text : rows) text = row++->text;
  return rows;
}

}  // namespace weir::output
