#pragma once

#include <string>
#include <string_view>

namespace weir::cli {

/// The lines being edited, with a cursor. libedit has no prompt for further lines, so its buffer holds a
/// margin after each line break. A draft is read from that form and written to it, and never has the cursor
/// in a margin.
class Draft {
public:
  static constexpr std::wstring_view margin = L"    > ";

  Draft() = default;
  Draft(std::wstring_view shown, size_t cursor);

  std::wstring shown() const;
  size_t shown_cursor() const;
  /// These are UTF-8.
  std::string text() const;
  std::string before_cursor() const;

  bool empty() const { return text_.empty(); }
  bool at_end() const { return cursor_ == text_.size(); }
  bool at_line_start() const { return cursor_ == line_start(cursor_); }
  /// The lines that it takes on a screen.
  size_t height(size_t columns) const;

  void insert(std::string_view text);
  void erase_before(size_t characters);
  void erase_next() { text_.erase(cursor_, 1); }

  void move_left() { cursor_ -= cursor_ > 0 ? 1 : 0; }
  void move_right() { cursor_ += at_end() ? 0 : 1; }
  void move_to_line_start() { cursor_ = line_start(cursor_); }
  void move_to_line_end() { cursor_ = line_end(cursor_); }
  void move_to_end() { cursor_ = text_.size(); }
  /// False if there is no such line.
  bool move_up();
  bool move_down();

private:
  size_t line_start(size_t position) const;
  size_t line_end(size_t position) const;
  void move_to_line_of(size_t position);

  std::wstring text_;
  size_t cursor_ = 0;
};

}  // namespace weir::cli
