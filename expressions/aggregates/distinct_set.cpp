#include "expressions/aggregates/distinct_set.hpp"

namespace weir {

void DistinctSet::run(const Steps& steps, std::span<const Column> arguments,
                      std::span<const std::span<const Weight>> lanes) {
  passing_.assign(steps.size(), 0);
  const std::span<Lanes> passing = passing_;
  Lanes bit = 1;
  for (const std::span<const Weight> weights : lanes) {
    for (size_t step = 0; step < passing.size(); ++step) passing[step] |= weights[step] != 0 ? bit : 0;
    bit <<= 1U;
  }
  apply(steps, arguments, passing);
}

void DistinctSet::pass_merged(std::span<const Column> arguments, Weight weight, const PassOn& pass_on) {
  if (merged_.size() == 0) return;
  merged_.rows = Selection::all(static_cast<RowIndex>(merged_.size()));
  merged_.fill(weight);
  passing_.swap(merged_lanes_);
  pass_on(merged_, arguments);
  merged_.clear();
  merged_lanes_.clear();
}

std::span<const Weight> DistinctSet::passed(const Steps& steps, size_t lane) {
  weights_.resize(steps.size());
  const std::span<Weight> passed = weights_;
  const Lanes* passing = passing_.data();
  const Weight* weights = steps.weights.data();
  const auto bit = static_cast<Lanes>(1U << lane);
  for (size_t step = 0; step < passed.size(); ++step)
    passed[step] = static_cast<Weight>(weights[step] & ((passing[step] & bit) != 0 ? -1 : 0));
  return passed;
}

}  // namespace weir
