#pragma once

#include <optional>
#include <span>

#include "sql/parser/syntax/query.hpp"
#include "weir/values.hpp"

/// The hint `STATE_TTL('name' = 'duration', ...)`, whose names are those of a SELECT's FROM items.
namespace weir::binder {

/// Throws if such a hint is malformed, or names nothing in FROM.
void check_state_ttl_hints(const syntax::Select& select);

/// What `hints` give for the rows of `item`, if anything.
std::optional<Millis> hinted_time_to_live(std::span<const syntax::Hint> hints,
                                          const syntax::TableReference& item);

}  // namespace weir::binder
