#pragma once

#include "expressions/column_function.hpp"

/// Arithmetic on two DECIMAL types, with Flink's result types. Halves round away from zero.
namespace weir {

struct DecimalOperation {
  Type type;
  /// It gives NULL only where the result overflows.
  ColumnFunction function;
};

DecimalOperation decimal_sum(const Type& left, const Type& right);
DecimalOperation decimal_difference(const Type& left, const Type& right);
DecimalOperation decimal_product(const Type& left, const Type& right);
/// These two throw on division by zero.
DecimalOperation decimal_quotient(const Type& left, const Type& right);
DecimalOperation decimal_remainder(const Type& left, const Type& right);

[[noreturn]] void throw_division_by_zero();

}  // namespace weir
