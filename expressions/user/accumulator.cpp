#include "expressions/user/accumulator.hpp"

#include <utility>

#include "core/errors.hpp"
#include "weir/user_function.hpp"

namespace weir {
namespace {

class UserAccumulator final : public Accumulator {
public:
  explicit UserAccumulator(const AccumulatorSpec& spec)
      : call_{spec.call},
        methods_{call_.user->aggregate},
        slot_{spec.layout.add_object(*methods_.accumulator)} {
    if (spec.removal != Removal::never) call_.require_retraction("values leave it here");
  }

  Column run(const Program& program, std::span<const Column> arguments,
             std::span<const Weight> weights) override {
    const Steps& steps = *program.steps;
    ColumnBuilder out{call_.type, program.reports};
    steps_.resize(weights.size());
    guarded([&] {
      auto row = steps.rows.begin();
      for (size_t i = 0; i < weights.size(); ++i, ++row) {
        const auto does = [&](action::Set wanted) { return (steps.actions[i] & wanted) != 0; };
        steps_[i] = {object_of(steps.entries[i]), *row,
                     does(action::report_before), weights[i],
                     does(action::report_after),  does(action::clear)};
        prefetch(steps_[i].accumulator);
      }
      methods_.run(steps_, arguments, out);
    });
    return std::move(out).finish();
  }

  void merge(const Merges& merges, Weight /*weight*/) override {
    call_.require_merging();
    guarded([&] {
      for (size_t i = 0; i < merges.into.size(); ++i) {
        if (const void* later = merges.from[i][slot_]) methods_.merge(object_of(merges.into[i]), later);
      }
    });
  }

  void clear(std::span<const Entry> entries) override {
    for (const Entry entry : entries) methods_.accumulator->destroy(std::exchange(entry[slot_], nullptr));
  }

  Column report(std::span<const Entry> entries) override {
    ColumnBuilder out{call_.type, static_cast<RowIndex>(entries.size())};
    guarded([&] {
      for (RowIndex row = 0; row < out.size(); ++row) methods_.report(object_of(entries[row]), out, row);
    });
    return std::move(out).finish();
  }

private:
  void* object_of(Entry entry) const {
    void*& object = entry[slot_];
    if (object == nullptr) object = methods_.accumulator->create();
    return object;
  }

  void guarded(auto work) const {
    try {
      work();
    } catch (...) {
      throw current_error().within(fmt::format("aggregate `{}`", call_.user->name)).at(call_.span);
    }
  }

  AggregateCall call_;
  detail::AggregateMethods methods_;
  Slot<void*> slot_;
  std::vector<detail::AggregateStep> steps_;
};

}  // namespace

AccumulatorPtr make_user_accumulator(const AccumulatorSpec& spec) {
  return std::make_unique<UserAccumulator>(spec);
}

}  // namespace weir
