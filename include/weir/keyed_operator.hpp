#pragma once

#include <concepts>
#include <memory>

#include "weir/detail/callables.hpp"
#include "weir/detail/keyed_logic.hpp"
#include "weir/state.hpp"

/// A custom operator, for `KeyedStream::process`, is a struct of this form:
///
///     struct Silence {
///       using Context = weir::KeyContext<std::string, LastSeen, Alarm>;
///       void on_row(const Reading& reading, Context& sensor);
///       void on_timer(weir::Timer timer, Context& sensor);  // If it sets timers.
///     };
///
/// With a `const Change<Reading>&` for its rows, it takes a stream that updates. Each partition has a copy of
/// the struct, whose own members are not checkpointed.
namespace weir {

struct Timer {
  Instant time;
  TimeDomain domain;
};

/// All that an operator can do for one key. Valid until the call that was given it returns.
template <class KeyType, class StateType, class OutputType>
class KeyContext {
public:
  using Key = KeyType;
  using State = StateType;
  using Output = OutputType;

  KeyContext(detail::KeyCursor& cursor, RowWriter<Output>& output) : cursor_{&cursor}, output_{&output} {}
  KeyContext(const KeyContext&) = delete;
  KeyContext& operator=(const KeyContext&) = delete;
  ~KeyContext() = default;

  Key key() const {
    const auto [column, row] = cursor_->key();
    Key key{};
    typename Mapping<Key>::Reader{*column}.read(row, key);
    return key;
  }

  /// Made when it is first asked for, and kept until `clear_state`.
  State& state() {
    if (!has_state()) slot() = detail::state_type<State>.create();
    return *static_cast<State*>(slot());
  }
  bool has_state() const { return slot() != nullptr; }
  /// Leaves the timers set.
  void clear_state() { detail::state_type<State>.destroy(std::exchange(slot(), nullptr)); }

  /// The row gets `time()` as its event time.
  void emit(const Output& row) {
    output_->push(row);
    cursor_->origins.push_back(static_cast<RowIndex>(cursor_->position));
  }

  /// The event time of the row or the timer. For a timer in processing time, that of the latest row.
  Instant time() const { return instant(cursor_->event_time()); }
  /// A row whose time is not after this is late.
  Instant watermark() const { return instant(cursor_->watermark()); }
  /// Processing time.
  Instant now() const { return instant(cursor_->now()); }

  /// A key may have any number of timers, but only one for each time and domain.
  void set_timer(Instant time, TimeDomain domain = TimeDomain::event) {
    cursor_->set_timer(time.time_since_epoch().count(), domain);
  }
  void cancel_timer(Instant time, TimeDomain domain = TimeDomain::event) {
    cursor_->cancel_timer(time.time_since_epoch().count(), domain);
  }

private:
  static Instant instant(Millis time) { return Instant{std::chrono::milliseconds{time}}; }
  void*& slot() const { return *cursor_->states[cursor_->position]; }

  detail::KeyCursor* cursor_;
  RowWriter<Output>* output_;
};

namespace detail {

template <class Operator, class Row>
concept TakesRows =
    requires(Operator& logic, const Row& row, Operator::Context& key) { logic.on_row(row, key); };

template <class Operator>
concept TakesTimers =
    requires(Operator& logic, Timer timer, Operator::Context& key) { logic.on_timer(timer, key); };

template <class Operator, class T>
class TypedLogic final : public KeyedLogic {
public:
  using Context = Operator::Context;

  TypedLogic(Operator logic, KeyCursor& cursor) : logic_{std::move(logic)}, cursor_{&cursor} {}

  static KeyedLogicType type(Operator logic) {
    return {&state_type<typename Context::State>, !TakesRows<Operator, T>, TakesTimers<Operator>,
            [logic = std::move(logic)](KeyCursor& cursor) {
              return std::make_unique<TypedLogic>(logic, cursor);
            }};
  }

  void on_rows(const Batch& batch, RowIndex max_rows) override {
    const RowReader<T> reader{batch.columns()};
    for_each_position(max_rows, [&](Context& key) {
      const RowIndex row = batch.rows()[cursor_->position];
      reader.read(row, input_.row);
      if constexpr (TakesRows<Operator, T>) {
        logic_.on_row(std::as_const(input_.row), key);
      } else {
        input_.kind = batch.kind(row);
        logic_.on_row(std::as_const(input_), key);
      }
    });
  }

  void on_timers(Millis time, TimeDomain domain, RowIndex max_rows) override {
    if constexpr (TakesTimers<Operator>) {
      const Timer timer{Instant{std::chrono::milliseconds{time}}, domain};
      for_each_position(max_rows, [&](Context& key) { logic_.on_timer(timer, key); });
    } else {
      // An earlier version of the operator has left them in a checkpoint.
      cursor_->position = cursor_->end;
    }
  }

  Batch take_output() override { return output_.take(); }

private:
  void for_each_position(RowIndex max_rows, auto call) {
    Context key{*cursor_, output_};
    for (; cursor_->position < cursor_->end && output_.size() < max_rows; ++cursor_->position) call(key);
  }

  Operator logic_;
  KeyCursor* cursor_;
  Change<T> input_{};
  RowWriter<typename Context::Output> output_;
};

}  // namespace detail
}  // namespace weir
