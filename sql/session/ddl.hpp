#pragma once

#include "sql/parser/syntax/statement.hpp"
#include "sql/session/state.hpp"

/// The statements that change the catalog. One that is refused changes nothing.
namespace weir::session {

void change_catalog(State& state, const syntax::CreateContainer& statement);
/// Makes the table of CREATE TABLE AS too, but does not fill it.
void change_catalog(State& state, const syntax::CreateTable& statement);
void change_catalog(State& state, const syntax::CreateView& statement);
void change_catalog(State& state, const syntax::Drop& statement);
void change_catalog(State& state, const syntax::AlterTable& statement);
void change_catalog(State& state, const syntax::AlterView& statement);
void change_catalog(State& state, const syntax::AlterDatabase& statement);
void change_catalog(State& state, const syntax::Rename& statement);
void change_catalog(State& state, const syntax::Use& statement);

}  // namespace weir::session
