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
  using Filter = std::function<Selection(std::span<const Column> inputs, const Selection& rows, bool wanted)>;
  using Failure = std::function<Error(std::span<const Column> inputs, RowIndex row)>;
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
  /// Optional, for a BOOLEAN result: picks the rows in which it is `wanted`, without making a column.
  Filter filter;
  /// If set, the loop gives NULL only where it fails, and this makes the error. So the loop stays free of
  /// messages, and the same loop serves where a failure is to be NULL.
  Failure failure;

  /// The results in `rows`, as a column of `type`.
  Column apply(const Type& type, std::span<const Column> columns, const Selection& rows) const;
  /// Those of `rows` that the loop gets.
  Selection live_rows(std::span<const Column> columns, Selection rows) const;

  size_t input_count(size_t arguments) const { return inputs.empty() ? arguments : inputs.size(); }
  size_t argument_of(size_t input) const { return inputs.empty() ? input : inputs[input]; }
  bool propagates_null(size_t input) const { return ((sees_null >> (input < 31 ? input : 31)) & 1U) == 0; }
};

/// A deterministic call whose inputs are all constant is computed for one row only.
KernelFactory kernel_of(ColumnFunction function);

}  // namespace weir
