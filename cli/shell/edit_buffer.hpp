#pragma once

#include <string>
#include <string_view>

#include <histedit.h>

#include "cli/shell/draft.hpp"

namespace weir::cli {

/// libedit's buffer, as a draft. libedit loses its cursor in text that is taller than the screen, so the
/// lines far from the cursor are folded away, and kept here.
class EditBuffer {
public:
  explicit EditBuffer(EditLine* editor) : editor_{editor} {}

  /// With its folded lines.
  Draft get() const;
  void set(const Draft& draft);

  /// For libedit's own commands, which know of no other lines.
  void unfold();
  /// For when libedit has emptied its buffer.
  void forget_folds();
  bool needs_folding() const;
  bool shows_first_line() const { return above_.empty(); }

  /// During a search of the history, libedit has its own prompt in the buffer.
  bool is_searching() const { return visible().find(L"\nbck") != std::wstring_view::npos; }

private:
  std::wstring_view visible() const;
  size_t visible_cursor() const;
  void replace(const std::wstring& text, size_t cursor) const;

  EditLine* editor_;
  std::wstring above_;
  std::wstring below_;
};

}  // namespace weir::cli
