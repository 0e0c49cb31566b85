#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "operators/window/window_shape.hpp"
#include "sql/planner/node.hpp"

namespace weir::binder {

struct WindowFunction {
  std::string_view name;
  WindowShape::Kind kind;
  /// The names of the intervals that it needs. All but SESSION may take an OFFSET after them.
  std::vector<std::string_view> intervals;
};

/// Null if there is none.
const WindowFunction* find_window_function(std::string_view name);

/// `intervals` are those that the function needs, and perhaps an offset. Throws unless they make windows.
WindowShape window_shape(const WindowFunction& function, std::span<const ExprPtr> intervals);

/// Throws unless `column` of `input` can tell the time for windows. `span` is where it is named.
void check_window_time(const plan::Node& input, int column, const Span& span);

}  // namespace weir::binder
