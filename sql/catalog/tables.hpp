#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sql/catalog/relation.hpp"
#include "sql/parser/syntax/statement.hpp"

/// The rules that make one table's definition from another. They need no types of expressions: whether
/// computed columns and watermarks make sense is for the binder to say.
namespace weir::catalog {

/// Throws if a name occurs twice. `place` says where: "the primary key".
void require_distinct(std::span<const syntax::Identifier> names, std::string_view place);

/// Later options replace earlier ones with the same key.
void set_options(std::vector<syntax::Option>& options, std::span<const syntax::Option> changes);

/// The database that a new catalog starts with.
std::string default_database_of(const syntax::CreateContainer& statement);

/// Establishes what `Table` promises, or throws.
Table checked(Table table);

/// `own`, with what the rules take from `base`.
Table inherited(const Table& base, std::span<const syntax::LikeClause::Rule> rules, Table own);

/// The table of CREATE TABLE AS, whose query gives `selected`.
Table derived(const Schema& selected, const syntax::CreateTable& statement);

Table altered(Table table, const syntax::alter::TableChange& change);

}  // namespace weir::catalog
