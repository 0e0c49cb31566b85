#pragma once

#include <string>

#include "sql/parser/syntax/statement.hpp"

namespace weir::session {

/// A part of a script that is sent to a node, with its place, so that errors there name the same line.
struct Excerpt {
  static Excerpt of(const Span& span);

  /// The text, after as much white space as puts it back in its place.
  Script to_script() const;
  /// Throws unless the text starts with a statement.
  syntax::Statement parse() const;

  std::string script_name;
  uint32_t lines_before = 0;
  uint32_t columns_before = 0;
  std::string text;
};

}  // namespace weir::session
