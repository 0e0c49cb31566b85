#pragma once

#include "sql/binder/context.hpp"
#include "sql/planner/nodes/join.hpp"

namespace weir::binder {

/// The times that `versions FOR SYSTEM_TIME AS OF time` compares; unset for processing time, which
/// asks for a lookup join. `span` is that of the whole item.
std::optional<plan::Join::Temporal> bind_as_of(const syntax::Expression& time, const Relation& left,
                                               const Relation& versions, const Span& span,
                                               const Context& context);

/// The primary key of `versions`. Throws unless `conditions` equate all of it with values of the left row.
plan::UniqueKey versioned_key(const plan::Conditions& conditions, const Relation& left,
                              const Relation& versions, const Span& span);

}  // namespace weir::binder
