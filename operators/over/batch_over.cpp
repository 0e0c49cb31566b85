#include "operators/over/framed_calls.hpp"
#include "operators/over/sweep.hpp"

namespace weir {
namespace {

/// Holds its whole input, and computes it at the end.
class BatchOver final : public Operator {
public:
  BatchOver(OverSpec spec, const TaskContext& context)
      : spec_{std::move(spec)}, rows_at_a_time_{rows_at_a_time(spec_, context)} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    input_.push_back(batch.compact());
    return {};
  }

  Output on_end() override {
    if (input_.empty()) co_return;
    co_yield compute_over(spec_, concatenate(std::exchange(input_, {})), rows_at_a_time_);
  }

private:
  OverSpec spec_;
  RowIndex rows_at_a_time_;
  std::vector<Batch> input_;
};

}  // namespace

OperatorFactory make_batch_over(OverSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<BatchOver>(spec, context);
  };
}

}  // namespace weir
