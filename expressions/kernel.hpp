#pragma once

#include <functional>
#include <memory>

#include "expressions/expr.hpp"
#include "weir/column.hpp"
#include "weir/selection.hpp"

namespace weir {

/// The arguments of a call. Each is computed when it is asked for, and only in the rows asked for, so a
/// branch never fails on a row that does not reach it.
class Arguments {
public:
  virtual ~Arguments() = default;

  virtual size_t size() const = 0;
  /// A column that is defined in `rows`.
  virtual Column evaluate(size_t index, const Selection& rows) = 0;
  /// Those of `rows` in which a BOOLEAN argument is `wanted`, and so not NULL.
  virtual Selection select(size_t index, const Selection& rows, bool wanted) = 0;
};

/// The running state of one call. Most functions need no kernel of their own: see `lift`.
class Kernel {
public:
  virtual ~Kernel() = default;

  /// A column of the call's type that is defined in `rows`, of which there are some.
  virtual Column evaluate(Arguments& arguments, const Selection& rows) = 0;
  /// Those of `rows` in which a BOOLEAN call is `wanted`.
  virtual Selection select(Arguments& arguments, const Selection& rows, bool wanted);
};

using KernelFactory = std::function<std::unique_ptr<Kernel>(const Expr& call)>;

/// Tells whether a BOOLEAN column has one truth value in a row, with no branch for the processor to guess.
class TruthTest {
public:
  TruthTest(const Column& booleans, bool wanted)
      : bytes_{booleans.view<uint8_t>()}, wanted_{wanted ? 1U : 0U} {}

  /// A NULL sets a bit that neither truth value has, whatever byte lies under it.
  bool operator()(RowIndex row) const { return (bytes_[row] | (bytes_.is_null(row) ? 2U : 0U)) == wanted_; }

private:
  ColumnView<uint8_t> bytes_;
  unsigned wanted_;
};

/// Those of `rows` in which a BOOLEAN column is `wanted`.
Selection rows_where(const Column& booleans, const Selection& rows, bool wanted);
Selection rows_with_value(const Column& column, const Selection& rows);

}  // namespace weir
