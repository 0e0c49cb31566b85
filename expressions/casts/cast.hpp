#pragma once

#include "expressions/context.hpp"
#include "expressions/expr.hpp"

namespace weir {

/// `CAST(value AS type)`, which is nullable if `value` is; `value` itself if it has that type. Throws if
/// there is no such cast. With no `span`, errors point at `value`.
ExprPtr cast(ExprPtr value, const Type& type, const ExprContext& context, Span span = {});

/// As `cast`, but NULL where that would fail.
ExprPtr try_cast(ExprPtr value, const Type& type, const ExprContext& context, Span span = {});

}  // namespace weir
