#pragma once

#include "expressions/functions/call_site.hpp"

namespace weir {

/// The call as `function`, which gives NULL only where its result overflows `type`. What happens then is up
/// to `weir.overflow`.
ExprPtr compute_in_range(const CallSite& call, const Type& type, ColumnFunction function);

}  // namespace weir
