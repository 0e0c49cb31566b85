#pragma once

#include <string_view>

#include "operators/pattern/attempt.hpp"
#include "state/entry.hpp"

namespace weir::pattern {

/// A view of the latest rows of one partition, packed, by their numbers.
class RowLog {
public:
  struct Slots {
    explicit Slots(EntryLayout& layout)
        : first{layout.add<RowNumber>()}, bytes{layout.add<Blob>()}, starts{layout.add<Blob>()} {}

    Slot<RowNumber> first;
    Slot<Blob> bytes;
    Slot<Blob> starts;
  };

  RowLog(Entry entry, const Slots& slots)
      : first_{&entry[slots.first]}, bytes_{&entry[slots.bytes]}, starts_{&entry[slots.starts]} {}

  RowRange rows() const {
    return {*first_, *first_ + static_cast<int64_t>(starts_->size() / sizeof(Offset))};
  }
  /// Valid until the log changes.
  std::string_view operator[](RowNumber row) const {
    return {bytes_->data() + start_of(row), start_of(row + 1) - start_of(row)};
  }

  void append(std::string_view row);
  /// May keep some of them for a while, so that it takes amortised constant time.
  void forget_before(RowNumber row);

private:
  using Offset = uint32_t;

  size_t start_of(RowNumber row) const {
    return row == rows().end ? bytes_->size() : starts_->at<Offset>((row - *first_) * sizeof(Offset));
  }

  RowNumber* first_;
  Blob* bytes_;
  Blob* starts_;
};

}  // namespace weir::pattern
