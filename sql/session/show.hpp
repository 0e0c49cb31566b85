#pragma once

#include "sql/parser/syntax/statement.hpp"
#include "sql/session/listing.hpp"
#include "sql/session/state.hpp"

/// The statements that tell about the session, laid out as Flink does.
namespace weir::session {

Listing show(const State& state, const syntax::Show& statement);
Listing describe(const State& state, const syntax::Name& name);
Listing show_create(const State& state, const syntax::ShowCreate& statement);
/// SET, with nothing after it.
Listing show_settings(const State& state);

}  // namespace weir::session
