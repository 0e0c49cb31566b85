#pragma once

#include <concepts>
#include <functional>
#include <ranges>
#include <tuple>

#include "weir/generator.hpp"
#include "weir/rows.hpp"
#include "weir/user_function.hpp"

/// Turns callables on single values into loops over columns.
namespace weir::detail {

template <class R, class... Parameters>
struct Signature {
  using Result = std::remove_cvref_t<R>;
  using Arguments = std::tuple<std::remove_cvref_t<Parameters>...>;
};

template <class R, class... Parameters>
Signature<R, Parameters...> signature_of(std::function<R(Parameters...)>);
template <class R, class Class, class... Parameters>
Signature<R, Parameters...> signature_of_method(R (Class::*)(Parameters...));
template <class R, class Class, class... Parameters>
Signature<R, Parameters...> signature_of_method(R (Class::*)(Parameters...) const);

/// Neither generic nor overloaded.
template <class F>
concept HasOneSignature = requires(F callable) { std::function{callable}; };

template <HasOneSignature F>
using SignatureOf = decltype(signature_of(std::function{std::declval<F>()}));

template <class F, class T>
using ResultOf = std::remove_cvref_t<std::invoke_result_t<F&, const T&>>;

/// Reads an `Input` from each row, and lets `write(out, row, input)` set the result.
template <class Input, class Write>
RowLoop loop_over(Write write) {
  static_assert(std::copy_constructible<Write>, "the callable must be copyable: each partition gets a copy");
  return [write = std::move(write)](std::span<const Column> inputs, const Selection& rows,
                                    ColumnBuilder& out) mutable {
    const RowReader<Input> reader{inputs};
    Input input{};
    for (const RowIndex row : rows) {
      reader.read(row, input);
      write(out, row, std::as_const(input));
    }
  };
}

template <class Rows>
struct Sequence {
  static_assert(
      std::ranges::input_range<Rows>,
      "the callable must return its rows as a range, such as a std::vector, or as a weir::Generator");
  using Row = std::ranges::range_value_t<Rows>;

  static void for_each(Rows& rows, auto take) {
    for (const auto& row : rows) take(row);
  }
};

template <class T>
struct Sequence<Generator<T>> {
  using Row = T;

  static void for_each(Generator<T>& rows, auto take) {
    while (const std::optional<T> row = rows.next()) take(*row);
  }
};

/// Adds an element to the array in `row`, which must be the last that was set, and returns its row.
RowIndex extend_list(ColumnBuilder& lists, RowIndex row);

/// Sets a row of an ARRAY of ROWs.
template <class Rows>
void write_rows(ColumnBuilder& lists, RowIndex row, Rows rows) {
  using Row = Sequence<Rows>::Row;
  lists.set_list(row, 0);
  Sequence<Rows>::for_each(
      rows, [&](const Row& value) { write_row(lists.child(0), extend_list(lists, row), value); });
}

template <class T>
Type row_type() {
  return Type::row(shape_of<T>().columns).not_null();
}

}  // namespace weir::detail
