#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "weir/session.hpp"

namespace weir {

enum class ResultStyle : uint8_t {
  /// A header, then one RFC 4180 line for each change.
  csv,
  /// One line for each change: `{"op":"+I","row":{...}}`.
  json,
  /// The rows that are left once the changes are applied, in a grid.
  table,
  /// Every change, in a grid.
  tableau,
  /// As the result's mode says. But a `table` that never ends and cannot be redrawn is a `tableau`.
  automatic,
};

struct ScreenSize {
  size_t lines;
  size_t columns;
};

/// Where a printer's text goes.
struct TextOutput {
  /// Gets whole lines, at least once for each batch.
  std::function<void(std::string_view)> write_result;
  /// Gets a line for each notice.
  std::function<void(std::string_view)> write_notice;
  /// Set for a terminal. An updating `table` is then redrawn as it changes, not only printed at its end,
  /// and control characters are escaped in every style.
  std::function<ScreenSize()> screen_size;
};

/// A listener that prints as the `weir` program does.
std::unique_ptr<SessionListener> make_result_printer(ResultStyle style, TextOutput output);

}  // namespace weir
