#include "cli/shell/edit_buffer.hpp"

#include <algorithm>
#include <utility>

#include "cli/console.hpp"

namespace weir::cli {
namespace {

/// As many whole lines of `shown` around the cursor as fit the screen, without the first one's margin.
std::pair<size_t, size_t> lines_around(std::wstring_view shown, size_t cursor) {
  const ScreenSize screen = screen_size(stdout);
  const auto start_of = [&](size_t position) {
    const size_t line_break = shown.substr(0, position).rfind('\n');
    return line_break == std::wstring_view::npos ? 0 : line_break + 1 + Draft::margin.size();
  };
  const auto end_of = [&](size_t position) { return std::min(shown.find('\n', position), shown.size()); };
  const auto fits = [&](size_t begin, size_t end) {
    return Draft{shown.substr(begin, end - begin), 0}.height(screen.columns) < screen.lines;
  };
  if (fits(0, shown.size())) return {0, shown.size()};
  size_t begin = start_of(cursor);
  size_t end = end_of(cursor);
  for (bool grew = true; std::exchange(grew, false);) {
    const size_t earlier = begin == 0 ? 0 : start_of(begin - Draft::margin.size() - 1);
    if (earlier < begin && fits(earlier, end)) {
      begin = earlier;
      grew = true;
    }
    if (const size_t later = end_of(end + 1); later > end && fits(begin, later)) {
      end = later;
      grew = true;
    }
  }
  return {begin, end};
}

}  // namespace

Draft EditBuffer::get() const {
  return {std::wstring{above_}.append(visible()).append(below_), above_.size() + visible_cursor()};
}

void EditBuffer::set(const Draft& draft) {
  const std::wstring shown = draft.shown();
  const auto [begin, end] = lines_around(shown, draft.shown_cursor());
  above_ = shown.substr(0, begin);
  below_ = shown.substr(end);
  replace(shown.substr(begin, end - begin), draft.shown_cursor() - begin);
}

void EditBuffer::unfold() {
  if (above_.empty() && below_.empty()) return;
  const Draft whole = get();
  forget_folds();
  replace(whole.shown(), whole.shown_cursor());
}

void EditBuffer::forget_folds() {
  above_.clear();
  below_.clear();
}

bool EditBuffer::needs_folding() const {
  const Draft draft{visible(), visible_cursor()};
  const std::wstring shown = draft.shown();
  const auto [begin, end] = lines_around(shown, draft.shown_cursor());
  return end - begin < shown.size();
}

std::wstring_view EditBuffer::visible() const {
  const LineInfoW& line = *el_wline(editor_);
  return {line.buffer, line.lastchar};
}

size_t EditBuffer::visible_cursor() const {
  const LineInfoW& line = *el_wline(editor_);
  return static_cast<size_t>(line.cursor - line.buffer);
}

void EditBuffer::replace(const std::wstring& text, size_t cursor) const {
  const auto size = static_cast<int>(visible().size());
  el_cursor(editor_, size);
  el_deletestr(editor_, size);
  el_winsertstr(editor_, text.c_str());
  el_cursor(editor_, -static_cast<int>(text.size() - cursor));
}

}  // namespace weir::cli
