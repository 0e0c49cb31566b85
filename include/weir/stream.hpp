#pragma once

#include <concepts>
#include <functional>
#include <string>

#include "weir/aggregates.hpp"
#include "weir/detail/untyped_stream.hpp"
#include "weir/keyed_operator.hpp"
#include "weir/row_connectors.hpp"

/// The steps of a `Pipeline`. Streams are immutable: each call gives a new one, and a stream may feed many.
namespace weir {

template <class Key, class T>
class KeyedStream;
template <class Key, class T>
class WindowedStream;

/// What a window gives for a key. Its event time is a millisecond before `window_end`.
template <class Key, class Value>
struct Windowed {
  Key key;
  Value value;
  Instant window_start;
  Instant window_end;

  friend bool operator==(const Windowed&, const Windowed&) = default;
};

namespace detail {

/// What a stream keeps of a result, which may be a view of its row.
template <class F, class T>
using OwnedResult =
    std::conditional_t<std::convertible_to<ResultOf<F, T>, std::string_view>, std::string, ResultOf<F, T>>;

/// The column that holds a member, if one does.
template <class T, class Pointer>
std::optional<int> column_of(Pointer member) {
  const T row{};
  const auto addresses = std::apply(
      [](const auto&... fields) {
        return std::array<const void*, sizeof...(fields)>{std::addressof(fields)...};
      },
      tie_fields(row));
  const auto found = std::ranges::find(addresses, std::addressof(row.*member));
  return found == addresses.end() ? std::nullopt : std::optional{static_cast<int>(found - addresses.begin())};
}

template <class T, class F>
RowFunction value_of(F function) {
  using Result = ResultOf<F, T>;
  return {sql_type<Result>(), loop_over<T>([function = std::move(function)](ColumnBuilder& out, RowIndex row,
                                                                            const T& input) mutable {
            Mapping<Result>::write(out, row, std::invoke(function, input));
          })};
}

template <class T, class F>
Selector selector(F function) {
  if constexpr (std::is_member_object_pointer_v<F> && HasFields<T>) {
    if (const std::optional<int> column = column_of<T>(function)) return *column;
  }
  return value_of<T>(std::move(function));
}

}  // namespace detail

/// Rows of the type `T`, perhaps with an event time, which every step hands on to the rows that it makes.
///
/// The callables of `map`, `filter`, `flat_map` and `key_by` are planned as SQL expressions are: they must
/// give the same result for the same row, and may be called for it more than once, or not at all.
template <class T>
class Stream {
public:
  explicit Stream(detail::UntypedStream untyped) : untyped_{std::move(untyped)} {}

  template <std::invocable<const T&> F>
  auto map(F function) const {
    using Result = detail::ResultOf<F, T>;
    static_assert(!std::is_void_v<Result>,
                  "the callable of `map` must return a value; to end a stream, use `sink`");
    auto write = [function = std::move(function)](ColumnBuilder& out, RowIndex row, const T& input) mutable {
      detail::write_row<Result>(out, row, std::invoke(function, input));
    };
    return Stream<detail::OwnedResult<F, T>>{
        untyped_.map({detail::row_type<Result>(), detail::loop_over<T>(std::move(write))})};
  }

  template <std::predicate<const T&> F>
  Stream filter(F keep) const {
    auto test = [keep = std::move(keep)](const T& row) mutable {
      return static_cast<bool>(std::invoke(keep, row));
    };
    return Stream{untyped_.filter(detail::value_of<T>(std::move(test)))};
  }

  /// The callable returns any number of rows, as a range or a `Generator`.
  template <std::invocable<const T&> F>
  auto flat_map(F function) const {
    using Row = detail::Sequence<detail::ResultOf<F, T>>::Row;
    auto write = [function = std::move(function)](ColumnBuilder& out, RowIndex row, const T& input) mutable {
      detail::write_rows(out, row, std::invoke(function, input));
    };
    return Stream<Row>{untyped_.flat_map(
        {Type::array(detail::row_type<Row>()).not_null(), detail::loop_over<T>(std::move(write))})};
  }

  /// Takes a member, as in `&Order::city`, or a callable. A key of several parts is a tuple or a struct.
  template <std::invocable<const T&> F>
  auto key_by(F key) const {
    return KeyedStream<detail::OwnedResult<F, T>, T>{untyped_.key_by(detail::selector<T>(std::move(key)))};
  }

  /// Adds a sink to the pipeline. `write` is as for `sink_connector`.
  template <class F>
    requires std::invocable<F&, const T&> || std::invocable<F&, const Change<T>&>
  void sink(std::string_view name, F write) const {
    untyped_.sink(name, detail::row_sink<T>(std::move(write)));
  }

  /// Makes it a temporary view of the session, in place of any other of that name. With `time_column`, the
  /// view has one more column, which is the event time.
  void as_table(std::string name, std::optional<std::string> time_column = std::nullopt) const {
    untyped_.as_table(std::move(name), std::move(time_column));
  }

protected:
  const detail::UntypedStream& untyped() const { return untyped_; }

private:
  detail::UntypedStream untyped_;
};

template <class T>
class SourceStream : public Stream<T> {
public:
  using Stream<T>::Stream;

  /// Takes a member or a callable that gives each row's time. The watermark stays `delay` behind the latest.
  template <std::invocable<const T&> F>
  Stream<T> with_event_time(F time, std::chrono::milliseconds delay = {}) const {
    static_assert(std::same_as<detail::ResultOf<F, T>, Instant>, "an event time must be a weir::Instant");
    return Stream<T>{this->untyped().with_event_time(detail::selector<T>(std::move(time)), delay.count())};
  }
};

/// A stream in which the rows of one key meet in one partition, in order.
template <class Key, class T>
class KeyedStream {
public:
  explicit KeyedStream(detail::UntypedStream untyped) : untyped_{std::move(untyped)} {}

  /// Runs a custom operator: see `weir/keyed_operator.hpp`. Errors and metrics call it `name`, and so do
  /// checkpoints.
  template <class Operator>
  auto process(std::string_view name, Operator logic) const {
    static_assert(
        requires { typename Operator::Context::State; },
        "an operator needs `using Context = weir::KeyContext<Key, State, Output>`");
    using Context = Operator::Context;
    constexpr bool takes_rows = detail::TakesRows<Operator, T> || detail::TakesRows<Operator, Change<T>>;
    static_assert(takes_rows, "an operator needs `on_row(const Row&, Context&)`, for the rows of its stream");
    static_assert(
        detail::TakesTimers<Operator> || !requires { &Operator::on_timer; },
        "the parameters of `on_timer` must be `(weir::Timer, Context&)`");
    static_assert(std::same_as<typename Context::Key, Key>,
                  "the key of its Context must be what `key_by` gives");
    static_assert(std::copy_constructible<Operator>,
                  "an operator must be copyable: each partition gets a copy");
    if constexpr (takes_rows) {
      return Stream<typename Context::Output>{
          untyped_.process(name, detail::TypedLogic<Operator, T>::type(std::move(logic)),
                           shape_of<typename Context::Output>())};
    }
  }

  WindowedStream<Key, T> window(Windows windows) const { return {untyped_, windows}; }

private:
  detail::UntypedStream untyped_;
};

template <class Key, class T>
class WindowedStream {
public:
  WindowedStream(detail::UntypedStream untyped, Windows windows)
      : untyped_{std::move(untyped)}, windows_{windows} {}

  /// Gives a row for each key and window, once the window has closed. Rows that come later are dropped and
  /// counted. `Accumulator` is an aggregate, as in `weir/aggregates.hpp`, whose `add` takes a `const T&`.
  template <class Accumulator>
  auto aggregate() const {
    constexpr bool adds = requires(Accumulator accumulator, const T& row) { accumulator.add(row); };
    static_assert(adds, "an aggregate needs a method `add(const Row&)`, for the rows of its stream");
    static_assert(detail::HasResult<Accumulator>, "an aggregate needs a method `result() const`");
    if constexpr (adds && detail::HasResult<Accumulator>) {
      using Row = Windowed<Key, detail::AggregateResult<Accumulator>>;
      return Stream<Row>{untyped_.aggregate(
          windows_, detail::AggregateLoops<Accumulator, T, false>::function({}), shape_of<Row>())};
    }
  }

private:
  detail::UntypedStream untyped_;
  Windows windows_;
};

}  // namespace weir
