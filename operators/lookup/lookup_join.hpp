#pragma once

#include <memory>
#include <vector>

#include "expressions/expr.hpp"
#include "weir/lookup.hpp"
#include "weir/operator.hpp"

namespace weir {

struct LookupJoinSpec {
  std::shared_ptr<const TableLookup> table;
  /// Of the table's physical columns.
  std::vector<Type> types;
  LookupRequest request;
  /// The values of the request's key, over the input.
  std::vector<ExprPtr> key;
  /// What else a pair must satisfy, and what it adds to the input's columns. Both are over those columns
  /// and then the table's.
  std::vector<ExprPtr> conditions;
  std::vector<ExprPtr> outputs;
  /// Whether a row without a match is kept, with NULLs.
  bool outer = false;
};

/// Pairs each change with the rows that its key finds at that moment, asking once for all keys of a batch.
/// It waits for the answers, so its node must say that it blocks. Nothing is ever on its way: order is kept,
/// and a barrier needs no draining.
OperatorFactory make_lookup_join(LookupJoinSpec spec);

}  // namespace weir
