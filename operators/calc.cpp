#include "operators/calc.hpp"

#include "expressions/evaluator.hpp"

namespace weir {
namespace {

std::vector<ExprPtr> conditions_then_outputs(const CalcSpec& spec) {
  std::vector<ExprPtr> expressions = spec.conditions;
  expressions.insert(expressions.end(), spec.outputs.begin(), spec.outputs.end());
  return expressions;
}

class Calc final : public Operator {
public:
  explicit Calc(const CalcSpec& spec)
      : evaluator_{conditions_then_outputs(spec)}, conditions_{spec.conditions.size()} {}

  Output on_changes(Port, Batch batch) override {
    co_yield evaluator_.filter_and_evaluate(batch, conditions_);
  }

private:
  Evaluator evaluator_;
  size_t conditions_;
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
