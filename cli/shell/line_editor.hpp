#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/console.hpp"
#include "cli/shell/terminal.hpp"

namespace weir::cli {

/// Lets a person write statements of many lines, with history and completion. What the console gets meanwhile
/// is printed above them.
class LineEditor {
public:
  LineEditor(Terminal& terminal, Console& console, Session& session);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  /// Whole statements, of which there may be none. Nothing at Ctrl-D, or if the terminal is closing.
  std::optional<std::string> read();

private:
  class Libedit;
  std::unique_ptr<Libedit> libedit_;
};

}  // namespace weir::cli
