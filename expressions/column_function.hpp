#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "expressions/kernel.hpp"
#include "weir/column_builder.hpp"

namespace weir {

/// A function that needs all of its arguments in every row. `lift` makes one from a function of single
/// values; one over nested values, or any number of arguments, is written as a loop.
struct ColumnFunction {
  using Loop = std::function<void(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out)>;
  static constexpr uint32_t all_inputs = ~0U;

  /// Sets each of `rows` in `out`. Every kernel runs a copy of its own, which may keep state.
  Loop loop;
  /// A bit for each input whose NULLs the loop sees; the last bit stands for all later inputs too. Where
  /// another input is NULL, so is the result, and the loop does not get the row.
  uint32_t sees_null = 0;
  /// Whether the loop itself may give NULL.
  bool gives_null = false;
  /// Whether results point into the text of the inputs.
  bool shares_text = false;
  /// The positions of the arguments that are the loop's inputs. Empty: all of them.
  std::vector<size_t> inputs;

  size_t input_count(size_t arguments) const { return inputs.empty() ? arguments : inputs.size(); }
  size_t argument_of(size_t input) const { return inputs.empty() ? input : inputs[input]; }
  bool propagates_null(size_t input) const { return ((sees_null >> (input < 31 ? input : 31)) & 1U) == 0; }
};

/// A deterministic call whose inputs are all constant is computed for one row only.
KernelFactory kernel_of(ColumnFunction function);

}  // namespace weir
