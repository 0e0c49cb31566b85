#pragma once

#include "sql/planner/node.hpp"
#include "weir/sink.hpp"

namespace weir::plan {

/// What the reader of a query's result asks for.
struct ResultNeeds {
  /// If positive, rows are replaced and deleted by so many leading columns, and need no `-U`.
  size_t key_width = 0;
  /// Whether to make watermarks though no step of the query reads them.
  bool watermarks = false;
};

/// Sends the changes of `query` to one partition of `sink`.
PlanPtr deliver(PlanPtr query, Sink sink, ResultNeeds needs);

}  // namespace weir::plan
