#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "weir/session.hpp"

namespace weir::cli {

struct Completions {
  /// What they would replace, just before the cursor.
  std::string typed;
  /// Sorted and distinct.
  std::vector<std::string> words;

  /// What all the words start with, or else what was typed.
  std::string common_start() const;
  /// The words in columns, as whole lines.
  std::string listing(size_t screen_columns) const;
};

/// The keywords, functions, databases, tables, columns or settings that could stand at `cursor`.
Completions complete(Session& session, std::string_view text, size_t cursor);

}  // namespace weir::cli
