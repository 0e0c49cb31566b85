#pragma once

#include <string>
#include <vector>

#include "expressions/context.hpp"
#include "expressions/expr.hpp"

/// Makes SQL's values fit the types that C++ code takes, and the other way round.
namespace weir {

struct RowShape;

/// `value` as a `type`, which it must be possible to cast to. Wherever `type` says NOT NULL, however deep
/// inside, a NULL is an error that names `what`.
ExprPtr conformed(ExprPtr value, const Type& type, const ExprContext& context, std::string what);

/// Whether `from` can become `to` without a field of a ROW landing under another field's name.
bool fields_line_up(const Type& from, const Type& to);

/// An expression over `from` for each column of `to`, as `RowAdapter::reading` says.
std::vector<ExprPtr> adapted_columns(const Schema& from, const RowShape& to);

}  // namespace weir
