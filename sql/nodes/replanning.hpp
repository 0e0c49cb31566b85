#pragma once

#include <string_view>

#include "sql/session/interpreter.hpp"

/// Code does not cross the wire: each node plans a job's statement again, and must come to the same topology.
namespace weir::session {

/// Whether the statement writes to a table.
bool is_insert(const syntax::Statement& statement);

/// Like `interpret`. If the session has nodes, a job comes with its recipe.
Effect interpret_for_nodes(State& state, const syntax::Statement& statement, const ResultTarget& results);

/// The topology of such a recipe, given its argument. `state` has this process's connectors and functions.
Topology replan(State state, std::string_view argument);

}  // namespace weir::session
