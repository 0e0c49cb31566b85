#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weir/detail/keyed_logic.hpp"
#include "weir/operator.hpp"

namespace weir {

/// Runs a user's operator, with state and timers for each key. The output is the operator's columns, then the
/// event time if the input has one.
struct ProcessSpec {
  /// What errors call it.
  std::string words;
  detail::KeyedLogicType logic;
  /// The columns of the input that make up the user's rows.
  std::vector<int> row;
  /// The input is routed by it.
  int key;
  Type key_type;
  /// If set, every rise of the watermark must be marked, so that timers fire between the right rows.
  std::optional<int> time;
  Type time_type;
};

OperatorFactory make_process(ProcessSpec spec);

}  // namespace weir
