#include "operators/calc.hpp"

#include "expressions/evaluator.hpp"

namespace weir {
namespace {

class Calc final : public Operator {
public:
  explicit Calc(const CalcSpec& spec) : conditions_{spec.conditions}, outputs_{spec.outputs} {}

  Output on_changes(Port, Batch batch) override {
    batch = batch.select(conditions_.matching_rows(batch));
    if (!batch.empty()) co_yield batch.with_columns(outputs_.evaluate(batch));
  }

private:
  Evaluator conditions_;
  Evaluator outputs_;
};

}  // namespace

OperatorFactory make_calc(CalcSpec spec) {
  return [spec = std::move(spec)](const TaskContext&) { return std::make_unique<Calc>(spec); };
}

std::function<BatchTransform(const TaskContext&)> make_projection(std::vector<ExprPtr> outputs) {
  return [outputs = std::move(outputs)](const TaskContext&) -> BatchTransform {
    return [evaluator = std::make_shared<Evaluator>(outputs)](const Batch& batch) {
      return batch.with_columns(evaluator->evaluate(batch));
    };
  };
}

}  // namespace weir
