#pragma once

#include "tests/sql/random/choices.hpp"
#include "tests/sql/random/relation.hpp"

namespace weir::test {

struct RandomTable {
  static RandomTable declare(Choices& choices, std::string name, bool updates);

  /// Chooses the rows, of few values and none late, and gives them as a `file` section of a case.
  std::string file_section(Choices& choices) const;
  std::string ddl() const;

  /// Of a table that updates, the first column is the primary key if `has_key`.
  Relation relation;
  bool has_key = false;
};

}  // namespace weir::test
