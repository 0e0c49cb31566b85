#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "expressions/aggregates/accumulator.hpp"

namespace weir {

/// The values that the DISTINCT aggregates over the same arguments have seen. Each FILTER among them has a
/// lane: a bit per value, or a count if values can leave. The set passes on only what a lane sees for the
/// first time or loses for good, so the aggregates behind it need not know of DISTINCT.
class DistinctSet {
public:
  /// A bit for each lane.
  using Lanes = uint8_t;
  static constexpr size_t max_lanes = 8;
  /// Takes steps, and the arguments that they are for.
  using PassOn = std::function<void(const Steps&, std::span<const Column>)>;

  virtual ~DistinctSet() = default;

  /// `lanes[i]` holds the weight of each step for lane `i`.
  void run(const Steps& steps, std::span<const Column> arguments,
           std::span<const std::span<const Weight>> lanes);
  /// Passes on the values that were new to their target, or have left it.
  virtual void merge(const Merges& merges, Weight weight, const PassOn& pass_on) = 0;
  virtual void clear(std::span<const Entry> entries) = 0;

  /// The weights of the latest steps for the aggregates of a lane. Valid until the next call.
  std::span<const Weight> passed(const Steps& steps, size_t lane);

protected:
  static constexpr size_t prefetch_distance = 16;

  /// Narrows the lanes that each step is meant for to those that pass it on.
  virtual void apply(const Steps& steps, std::span<const Column> arguments, std::span<Lanes> lanes) = 0;

  /// Notes a value that a merge passes on. True if it is time for `pass_merged`.
  bool note_merged(Entry target, Lanes lanes) {
    constexpr size_t values_at_a_time = 4096;
    merged_.entries.push_back(target);
    merged_lanes_.push_back(lanes);
    return merged_.size() == values_at_a_time;
  }
  /// `arguments` has the values that were noted since the last call.
  void pass_merged(std::span<const Column> arguments, Weight weight, const PassOn& pass_on);

private:
  std::vector<Lanes> passing_;
  std::vector<Weight> weights_;
  Steps merged_;
  std::vector<Lanes> merged_lanes_;
};

/// For any arguments. A merge passes values on in the order they came.
std::unique_ptr<DistinctSet> make_packed_set(std::vector<Type> arguments, size_t lanes, Removal removal,
                                             EntryLayout& layout);

/// Several times faster and smaller, for one argument with `Storage::int64` whose values never leave, are
/// never NULL and may come in any order.
std::unique_ptr<DistinctSet> make_integer_set(Type argument, EntryLayout& layout);

}  // namespace weir
