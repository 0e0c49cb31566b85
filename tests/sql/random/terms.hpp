#pragma once

#include "tests/sql/random/choices.hpp"
#include "tests/sql/random/relation.hpp"

/// Random expressions over `columns`. None can fail.
namespace weir::test {

std::string random_value(Choices& choices, const Terms& columns, Domain domain, int depth = 2);
/// Most often a column.
Term random_term(Choices& choices, const Terms& columns);
/// One whose result does not depend on the order of rows. OVER takes no FILTER.
Term random_aggregate(Choices& choices, const Terms& columns, bool may_filter);

}  // namespace weir::test
