#pragma once

#include <string>
#include <string_view>

namespace weir {

/// `text` between two `mark`s, with each `mark` inside it doubled, as SQL and CSV quote.
inline std::string enclose(std::string_view text, char mark) {
  std::string result{mark};
  for (const char c : text) result.append(c == mark ? 2 : 1, c);
  return result += mark;
}

inline std::string quote_identifier(std::string_view name) { return enclose(name, '`'); }
inline std::string quote_literal(std::string_view text) { return enclose(text, '\''); }

}  // namespace weir
