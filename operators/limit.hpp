#pragma once

#include <optional>

#include "weir/operator.hpp"

namespace weir {

/// Skips `offset` rows and passes the next `count` on. For one partition, and input that only inserts.
OperatorFactory make_limit(int64_t offset, std::optional<int64_t> count);

}  // namespace weir
