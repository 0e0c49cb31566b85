#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expressions/aggregates/aggregate_call.hpp"
#include "expressions/context.hpp"
#include "expressions/expr.hpp"

namespace weir {

/// What the reference page says of an aggregate or OVER function.
struct AggregateDoc {
  std::string_view name;
  std::string_view usage;
  std::string_view doc;
  /// As RANK and LAG are.
  bool needs_over = false;
};

std::vector<AggregateDoc> aggregate_docs();
/// `name` is in upper case. True of the functions that need OVER too.
bool is_aggregate_function(std::string_view name);

/// A call as it was written. COUNT(*) has no arguments.
struct AggregateRequest {
  std::string name;
  std::vector<ExprPtr> arguments;
  bool distinct = false;
  std::optional<bool> ignore_nulls;
  /// Whether it may see no row: it has a FILTER, no grouping key, or a frame that can be empty.
  bool may_be_empty = false;
  bool has_over = false;
  Span span;
};

struct ResolvedAggregate {
  /// The caller fills in `arguments` and `filter`.
  AggregateCall call;
  /// What the argument columns must hold.
  std::vector<ExprPtr> arguments;
};

/// Throws if the function cannot take these arguments.
ResolvedAggregate resolve_aggregate(AggregateRequest request, const ExprContext& context);

}  // namespace weir
