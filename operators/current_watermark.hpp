#pragma once

#include "weir/operator.hpp"

namespace weir {

/// Adds a column of `type`, a timestamp, with the watermark that each row met: NULL before the first.
OperatorFactory make_current_watermark(Type type);

}  // namespace weir
