#pragma once

#include <algorithm>
#include <numeric>
#include <span>

#include "operators/pattern/match_recognize.hpp"
#include "state/blob.hpp"

namespace weir::pattern {

/// Counts the rows of one partition.
using RowNumber = int64_t;

/// From `first` up to, but not including, `end`.
struct RowRange {
  RowNumber first = 0;
  RowNumber end = 0;

  int64_t size() const { return end - first; }
};

/// A view of a match in the making. Variables take adjacent rows one after another, so where it starts and
/// how many rows each has taken say all about it.
class Attempt {
public:
  struct Head {
    RowNumber start;
    Millis start_time;
    /// The variable that took the latest row.
    int32_t variable;
    /// A complete match waits for the attempts that began before it to fail.
    int32_t complete;
  };

  explicit Attempt(Head* head) : head_{head} {}

  Head* operator->() const { return head_; }
  int64_t& taken_by(int variable) const { return reinterpret_cast<int64_t*>(head_ + 1)[variable]; }

  RowRange rows_of(VariableRef variable) const {
    const int64_t* counts = &taken_by(0);
    if (!variable) return {head_->start, std::accumulate(counts, counts + head_->variable + 1, head_->start)};
    const RowNumber first = std::accumulate(counts, counts + *variable, head_->start);
    return {first, first + counts[*variable]};
  }

private:
  Head* head_;
};

/// A view of a blob as attempts at a pattern of so many variables. Adding one invalidates the others' views.
class Attempts {
public:
  Attempts(Blob& blob, size_t variables)
      : blob_{&blob}, stride_{sizeof(Attempt::Head) + variables * sizeof(int64_t)} {}

  size_t size() const { return blob_->size() / stride_; }
  bool empty() const { return blob_->empty(); }
  Attempt operator[](size_t index) const { return Attempt{&blob_->at<Attempt::Head>(index * stride_)}; }
  Attempt back() const { return Attempt{&blob_->at<Attempt::Head>(blob_->size() - stride_)}; }

  /// Adds one that has taken no row yet.
  void begin(RowNumber start, Millis time) {
    const size_t offset = blob_->extend(stride_);
    std::fill_n(blob_->data() + offset, stride_, 0);
    blob_->at<Attempt::Head>(offset) = {start, time};
  }
  /// `attempt` must lie in another blob.
  Attempt push_back(Attempt attempt) {
    blob_->append({bytes_of(attempt), stride_});
    return back();
  }
  void pop_back() { blob_->resize(blob_->size() - stride_); }

  /// Calls `drop` once for each, in order.
  template <class Predicate>
  void erase_if(Predicate drop) {
    size_t kept = 0;
    for (size_t offset = 0; offset < blob_->size(); offset += stride_) {
      if (drop(Attempt{&blob_->at<Attempt::Head>(offset)})) continue;
      if (kept < offset) std::copy_n(blob_->data() + offset, stride_, blob_->data() + kept);
      kept += stride_;
    }
    blob_->resize(kept);
  }

private:
  static const char* bytes_of(Attempt attempt) { return reinterpret_cast<const char*>(attempt.operator->()); }

  Blob* blob_;
  size_t stride_;
};

}  // namespace weir::pattern
