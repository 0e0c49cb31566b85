#pragma once

#include "expressions/expr.hpp"

namespace weir {

/// `expr` as a literal, if it is deterministic and its arguments are literals. A call that fails stays as
/// it is, because it may lie in a branch that no row reaches.
ExprPtr fold(ExprPtr expr);

/// Folds from the leaves up. Calls and casts are folded as they are made, so only a rewrite needs this.
ExprPtr fold_constants(const ExprPtr& expr);

/// The value of a literal; null for any other expression.
const Column* constant_value(const Expr& expr);

}  // namespace weir
