#pragma once

#include "expressions/aggregates/accumulator.hpp"

namespace weir {

/// For a call of a user's aggregate, whose accumulators are objects in keyed state.
AccumulatorPtr make_user_accumulator(const AccumulatorSpec& spec);

}  // namespace weir
