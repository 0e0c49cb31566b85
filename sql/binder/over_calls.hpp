#pragma once

#include "sql/binder/expressions.hpp"

namespace weir::binder {

/// A placeholder for a call with OVER.
ExprPtr bind_over_call(const syntax::Call& call, const Span& span, ExpressionBinder& binder);

/// Adds the nodes that compute such calls, and puts their columns in the placeholders' places.
void expand_over_calls(Projection& projection);

}  // namespace weir::binder
