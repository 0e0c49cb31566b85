#include "expressions/kernel.hpp"

namespace weir {

Selection Kernel::select(Arguments& arguments, const Selection& rows, bool wanted) {
  return rows_where(evaluate(arguments, rows), rows, wanted);
}

Selection rows_where(const Column& booleans, const Selection& rows, bool wanted) {
  const TruthTest is_wanted{booleans, wanted};
  if (booleans.is_constant()) return is_wanted(0) ? rows : Selection{};
  return rows.filter(is_wanted);
}

Selection rows_with_value(const Column& column, const Selection& rows) {
  if (!column.may_have_nulls()) return rows;
  return rows.filter([nulls = column.nulls()](RowIndex row) { return !nulls.is_null(row); });
}

}  // namespace weir
