#pragma once

#include "sql/binder/expressions.hpp"

namespace weir::binder {

/// A placeholder for CURRENT_WATERMARK(time).
ExprPtr bind_current_watermark(std::vector<ExprPtr> arguments, const Span& span);

/// Replaces those placeholders by a column that is added to the input.
void expand_current_watermarks(Projection& projection);

}  // namespace weir::binder
