#pragma once

#include <span>
#include <string>
#include <vector>

#include "expressions/aggregates/aggregate_call.hpp"
#include "tests/operators/random_rows.hpp"

namespace weir::test {

/// Some calls over `Row`, perhaps none. If `ordered`, also those that depend on the order of rows.
std::vector<AggregateCall> random_calls(bool ordered);

/// What the calls give for `rows`, computed from scratch: a space and a value for each.
std::string naive_results(std::span<const AggregateCall> calls, std::span<const Row> rows);

std::string key_text(const Row& row);

}  // namespace weir::test
