#include "cli/shell/draft.hpp"

#include <algorithm>

#include "core/utf8.hpp"

namespace weir::cli {
namespace {

std::string to_utf8(std::wstring_view text) {
  std::string bytes;
  for (const wchar_t character : text) utf8::append(bytes, std::char_traits<wchar_t>::to_int_type(character));
  return bytes;
}

}  // namespace

Draft::Draft(std::wstring_view shown, size_t cursor) {
  for (size_t i = 0; i < shown.size(); ++i) {
    text_ += shown[i];
    if (i < cursor) ++cursor_;
    if (shown[i] == '\n' && shown.substr(i + 1).starts_with(margin)) i += margin.size();
  }
}

std::wstring Draft::shown() const {
  std::wstring shown;
  for (const wchar_t character : text_) {
    shown += character;
    if (character == '\n') shown += margin;
  }
  return shown;
}

size_t Draft::shown_cursor() const {
  return cursor_ + (margin.size() * std::ranges::count(std::wstring_view{text_}.substr(0, cursor_), L'\n'));
}

std::string Draft::text() const { return to_utf8(text_); }

std::string Draft::before_cursor() const { return to_utf8(std::wstring_view{text_}.substr(0, cursor_)); }

size_t Draft::height(size_t columns) const {
  size_t lines = 0;
  for (size_t start = 0; start <= text_.size(); start = line_end(start) + 1) {
    const std::wstring_view line = std::wstring_view{text_}.substr(start, line_end(start) - start);
    lines += 1 + ((margin.size() + utf8::display_width(to_utf8(line))) / columns);
  }
  return lines;
}

void Draft::insert(std::string_view text) {
  while (!text.empty()) {
    const utf8::Character next = utf8::first_character(text);
    text_.insert(cursor_++, 1, static_cast<wchar_t>(next.code_point));
    text.remove_prefix(next.bytes.size());
  }
}

void Draft::erase_before(size_t characters) {
  characters = std::min(characters, cursor_);
  text_.erase(cursor_ -= characters, characters);
}

bool Draft::move_up() {
  const size_t start = line_start(cursor_);
  if (start > 0) move_to_line_of(start - 1);
  return start > 0;
}

bool Draft::move_down() {
  const size_t end = line_end(cursor_);
  if (end < text_.size()) move_to_line_of(end + 1);
  return end < text_.size();
}

void Draft::move_to_line_of(size_t position) {
  const size_t column = cursor_ - line_start(cursor_);
  cursor_ = std::min(line_start(position) + column, line_end(position));
}

size_t Draft::line_start(size_t position) const {
  return std::wstring_view{text_}.substr(0, position).rfind('\n') + 1;
}

size_t Draft::line_end(size_t position) const { return std::min(text_.find('\n', position), text_.size()); }

}  // namespace weir::cli
