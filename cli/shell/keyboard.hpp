#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

namespace weir::cli {

struct Key {
  char32_t character;
  /// A pasted tab is text, not a request to complete.
  bool pasted = false;
};

/// What has been typed or pasted for the editor, which may be far ahead of it.
class Keyboard {
public:
  /// Bytes from the terminal, which may end within a character.
  void feed(std::string_view bytes);
  /// Whether these bytes are text for the editor, even if something else is taking keys now.
  bool is_paste(std::string_view bytes) const;

  std::optional<Key> take();
  void clear() { *this = {}; }

private:
  void add(char32_t character, bool looks_pasted);

  std::deque<Key> keys_;
  /// The start of a character or of a bracket.
  std::string partial_;
  bool in_brackets_ = false;
  bool after_return_ = false;
};

}  // namespace weir::cli
