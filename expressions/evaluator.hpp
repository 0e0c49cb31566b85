#pragma once

#include <memory>
#include <vector>

#include "expressions/expr.hpp"
#include "weir/batch.hpp"

namespace weir {

/// Computes expressions a batch at a time, each common subexpression once. For one thread at a time.
class Evaluator {
public:
  explicit Evaluator(std::vector<ExprPtr> expressions);
  Evaluator(Evaluator&&) noexcept;
  Evaluator& operator=(Evaluator&&) noexcept;
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  ~Evaluator();

  /// One column per expression, defined in the batch's rows. An error points at its expression.
  std::vector<Column> evaluate(const Batch& batch);
  /// The rows of the batch for which every expression is TRUE. Each sees only the rows that passed those
  /// before it.
  Selection matching_rows(const Batch& batch);
  /// Both at once, so that they share work: the first `conditions` expressions pick the rows, and the rest
  /// are the columns.
  Batch filter_and_evaluate(const Batch& batch, size_t conditions);

private:
  class Program;
  std::unique_ptr<Program> program_;
};

}  // namespace weir
