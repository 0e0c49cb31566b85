#pragma once

#include <optional>

#include "weir/options.hpp"

namespace weir {

inline void declare_sink_parallelism(OptionTable& table, std::optional<int>& parallelism) {
  table.add("sink.parallelism", parallelism).at_least(1).doc("How many writers to run. Unset: as the query.");
}

}  // namespace weir
