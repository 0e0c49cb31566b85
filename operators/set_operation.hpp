#pragma once

#include <vector>

#include "weir/operator.hpp"

namespace weir {

/// INTERSECT or EXCEPT of two inputs of the same types, each routed by all its columns. They need `-U`;
/// the output has only `+I` and `-D`.
struct SetOperationSpec {
  enum class Kind : uint8_t { intersect, except };

  Kind kind;
  bool all = false;
  std::vector<Type> types;
  /// For input that ends: emit only the result, then.
  bool at_end = false;
};

OperatorFactory make_set_operation(SetOperationSpec spec);

}  // namespace weir
