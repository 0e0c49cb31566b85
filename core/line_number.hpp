#pragma once

#include <algorithm>

#include "weir/error.hpp"

namespace weir {

/// The line in which a known span starts, from 1.
inline int64_t line_of(const Span& span) {
  return 1 + std::ranges::count(std::string_view{span.script->text}.substr(0, span.begin), '\n');
}

}  // namespace weir
