#pragma once

#include "operators/join/join.hpp"
#include "sql/binder/context.hpp"

namespace weir::binder {

Relation bind_join(const syntax::Join& join, const Context& context);

/// The rows of `left`, each with each element. The scope of the result names only the elements.
Relation bind_unnest(const Relation& left, const syntax::Unnest& unnest, JoinKind kind, const Span& span,
                     const Context& context);

}  // namespace weir::binder
