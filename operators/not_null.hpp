#pragma once

#include "core/settings.hpp"
#include "weir/error.hpp"
#include "weir/operator.hpp"

namespace weir {

/// Keeps NULLs out of the columns that a table declares NOT NULL.
struct NotNullSpec {
  /// The table's, with which the input starts.
  Schema columns;
  NotNullEnforcer enforcer = NotNullEnforcer::error;
  /// Where the statement names the table.
  Span span;
};

OperatorFactory make_not_null(NotNullSpec spec);

}  // namespace weir
