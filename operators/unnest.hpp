#pragma once

#include "expressions/expr.hpp"
#include "weir/operator.hpp"

namespace weir {

/// Repeats each row for each element of a collection. After the input's columns come the element (its
/// fields, if it is a ROW; the key and the value, of a MAP), and then perhaps its position.
struct UnnestSpec {
  /// An ARRAY, a MAP or a MULTISET.
  int column;
  /// Adds an INT that counts from 1.
  bool with_ordinality = false;
  /// Keeps a row whose collection is empty or NULL, with NULLs for the element.
  bool outer = false;
  /// If `outer`, what an element must satisfy to count, over the columns of the output. May be null.
  ExprPtr condition;
  /// If not, the output has NULL in its place. Repeating it for each element takes quadratic time.
  bool repeats_collection = true;
};

/// Has no state, and keeps the kinds of change and the time attributes.
OperatorFactory make_unnest(UnnestSpec spec);

}  // namespace weir
