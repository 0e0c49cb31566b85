#include "weir/rows.hpp"

#include <algorithm>

#include "core/calendar_range.hpp"
#include "core/errors.hpp"
#include "core/utf8.hpp"
#include "weir/detail/callables.hpp"

namespace weir::detail {

void throw_out_of_range(Int128 value, std::string_view type) {
  throw input_error("{} is out of range for {}", value, type);
}

void check_utf8(std::string_view text) {
  if (utf8::is_ascii(text) || utf8::is_valid(text)) return;
  throw input_error("{} is not UTF-8 text", quoted_excerpt(text))
      .hint("bytes go in a std::vector<std::byte>");
}

void check_days_since_1970(int64_t days) {
  if (days < -max_days || days > max_days) throw_out_of_range(days, "the days from 1970 to a date");
}

RowIndex extend_list(ColumnBuilder& lists, RowIndex row) {
  const ListRef before = lists.values<ListRef>()[row];
  const RowIndex element = lists.set_list(row, 1).first;
  lists.set<ListRef>(row, {before.first, before.size + 1});
  return element;
}

// A batch tends to be as long as the one before it.
void BatchWriter::grow() { rows_.resize(std::max({last_size_, 2 * size_, RowIndex{1}})); }

void BatchWriter::note(ChangeKind kind) {
  kinds_.resize(size_, ChangeKind::insert);
  kinds_.push_back(kind);
}

Batch BatchWriter::take() {
  last_size_ = std::exchange(size_, 0);
  rows_.resize(last_size_);
  if (!kinds_.empty()) kinds_.resize(last_size_, ChangeKind::insert);
  const Column rows = std::exchange(rows_, ColumnBuilder{rows_.type()}).finish();
  return {{rows.children().begin(), rows.children().end()},
          Selection::all(last_size_),
          std::exchange(kinds_, {})};
}

}  // namespace weir::detail
