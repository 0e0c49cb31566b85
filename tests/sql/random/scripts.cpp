#include "tests/sql/random/scripts.hpp"

#include <fmt/core.h>

#include "tests/sql/random/queries.hpp"
#include "tests/sql/random/tables.hpp"

namespace weir::test {

std::string RandomScript::Form::as_case() const {
  return fmt::format("-- check: table\n{}=== script\n{}{};\n=== expect\n", files, definitions, select);
}

RandomScript::RandomScript(Choices& choices, Dialect dialect) {
  using enum Time::Kind;
  std::vector<RandomTable> tables;
  std::vector<Relation> relations;
  for (const Time::Kind time : {punctual, none, punctual, versioned, late}) {
    tables.emplace_back(choices, dialect, fmt::format("t{}", tables.size() + 1), time);
    relations.push_back(tables.back().relation());
  }
  // Flink has one watermark for all the files of a table.
  if (dialect == Dialect::weir) tables[2].spread_over(1 + choices.below(3));
  // Joins of joins of many rows would take too long.
  const bool has_many_rows = choices.one_in(16);
  const RandomQuery query = QueryMaker{choices, dialect, relations}.query(has_many_rows ? 1 : 3);
  std::erase_if(tables, [&](const RandomTable& table) {
    return (query.views + query.select).find(table.relation().sql) == std::string::npos;
  });
  for (RandomTable& table : tables) table.fill(has_many_rows);

  const auto form = [&](TableText (RandomTable::*text_of)() const, std::string definitions) {
    std::string files;
    for (const RandomTable& table : tables) {
      const TableText text = (table.*text_of)();
      files += text.files;
      definitions += text.ddl;
    }
    return Form{files, definitions + query.views, query.select};
  };
  if (query.streams) streaming = form(&RandomTable::as_stream, "");
  if (query.runs_in_batch)
    batch = form(&RandomTable::as_bounded, "SET 'execution.runtime-mode' = 'batch';\n");
}

}  // namespace weir::test
